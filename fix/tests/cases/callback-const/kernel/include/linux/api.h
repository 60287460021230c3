struct ops { {+const +}char *(*run)({+const +}struct dev *d); };
