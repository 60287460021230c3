[-void add_weighted(struct dev *d, int weight);-]{+void add(struct dev *d);+}
