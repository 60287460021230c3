void g(struct dev *d, int n)
{
	[-d->flags |= n-]{+on(d, n)+};
}
