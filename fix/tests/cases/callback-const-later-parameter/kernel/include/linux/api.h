struct dev { int a; };
struct ops { int (*run)(int n, {+const +}struct dev *d); };
