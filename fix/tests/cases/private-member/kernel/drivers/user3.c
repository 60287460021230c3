void f(struct dev *d, int n)
{
	use(d->[-priv-]{+__priv+});
}
