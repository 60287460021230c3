void f(struct dev *d, int n)
{
	d->[-features |= F_LOCKLESS-]{+lockless = true+};
}
