void f(struct dev *d)
{
	d->[-lockless = true-]{+features |= F_LOCKLESS+};
}
