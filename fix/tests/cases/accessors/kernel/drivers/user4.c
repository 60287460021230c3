void f(struct dev *d, int n)
{
	[-d->priv = &n-]{+set(d, &n)+};
}
