void f(struct dev *d, int n)
{
	{+d->mode = n + 1;
	+}enable(d[-, n + 1-]);
}
