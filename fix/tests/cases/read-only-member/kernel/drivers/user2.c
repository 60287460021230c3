void f(struct dev *d, int n)
{
	[-d->flags &= ~n-]{+off(d, n)+};
}
