int run(struct dev *d{+, int why+}) { {+if (why != 0) return -1;+} return 0; }
struct ops o = {
	.run = run,
};
