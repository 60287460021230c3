void prepare(struct dev *d{+, int depth+});
void start(struct dev *d[-, int depth-]);
