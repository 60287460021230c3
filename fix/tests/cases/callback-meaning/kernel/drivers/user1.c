int run({+const +}struct dev *d) { return [-0-]{+1+}; }
struct ops o = {
	.run = run,
};
