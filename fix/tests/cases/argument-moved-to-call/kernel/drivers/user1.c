void f(struct dev *d, int n)
{
	prepare(d{+, n+});
	go();
	start(d[-, n-]);
}
