void f(struct dev *d, int n)
{
	{+d->mode = n;
	+}enable(d[-, n-]);
}
