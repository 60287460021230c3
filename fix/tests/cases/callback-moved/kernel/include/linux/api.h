struct helper_ops { int a; [-int (*fb_probe)(struct helper *h, struct size *s);-] };
struct driver { int a; {+int (*fbdev_probe)(struct helper *h, struct size *s);+} };
