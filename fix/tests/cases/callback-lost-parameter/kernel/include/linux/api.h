struct ops { int (*run)(struct dev *d, [-struct file *f, -]int n); };
