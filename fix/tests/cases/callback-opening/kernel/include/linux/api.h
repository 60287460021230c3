struct ops { int (*run)(struct dev *d{+, int why+}); };
