struct dev { int a; };
struct ops { void (*remove)(struct dev *d); };
