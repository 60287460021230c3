struct ops { [-int-]{+long+} (*run)(struct dev *d[-, long *count-]); };
