int run(struct dev *d[-, struct id *id-]) { {+struct id *id = id_of(d);+} return id->n; }
struct ops o = {
	.run = run,
};
