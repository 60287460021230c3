void f(struct dev *d, int n)
{
	use([-d->up->priv-]{+get(d->up)+});
}
