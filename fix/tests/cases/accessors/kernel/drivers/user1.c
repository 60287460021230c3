void f(struct dev *d, int n)
{
	void *p = [-d->priv-]{+get(d)+};
}
