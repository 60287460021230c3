struct ops { int (*probe)(char *a[-, int id-]); [-int (*probe_new)(char *a);-] };
