struct ops { int (*run)(struct [-addr-]{+any_addr+} *a); };
