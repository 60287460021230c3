void f(struct dev *d, int n)
{
	enable(d[-, n + 1-]);
}
