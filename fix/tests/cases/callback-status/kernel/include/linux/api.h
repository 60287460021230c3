struct ops { [-void-]{+int+} (*run)(struct dev *d); };
