struct ops { int (*run)({+const +}struct dev *d); };
