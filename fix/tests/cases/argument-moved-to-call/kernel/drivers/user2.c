void f(struct dev *d, int n)
{
	prepare(d{+, n + 1+});
	go();
	start(d[-, n + 1-]);
}
