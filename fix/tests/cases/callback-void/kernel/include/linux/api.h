struct ops { [-int-]{+void+} (*run)(struct dev *d); };
