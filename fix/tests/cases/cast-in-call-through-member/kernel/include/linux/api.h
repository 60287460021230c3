struct addr { int a; };
{+struct addr_unsized { int a; };
+}struct ops { int (*bind)(struct [-addr-]{+addr_unsized+} *to); };
