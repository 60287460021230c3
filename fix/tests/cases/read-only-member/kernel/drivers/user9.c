void f(struct dev *d, int n)
{
	[-d->flags &= ~(n + 1)-]{+off(d, n + 1)+};
}
