int run(struct dev *d{+, int flags+}) { return 0; }
struct ops o = {
	.run = run,
};
