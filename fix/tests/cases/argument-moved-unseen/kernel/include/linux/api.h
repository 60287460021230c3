void prepare(struct dev *d{+, unsigned int wanted_depth+});
void start(struct dev *d[-, int depth-]);
