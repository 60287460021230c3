struct ops { int (*run)(struct dev *d[-, struct id *id-]); };
struct id *id_of(struct dev *d);
