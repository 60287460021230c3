void f(struct dev *d)
{
	d->features = F_A{+ | F_LOCKLESS+};[-
	d->lockless = true;-]
}
