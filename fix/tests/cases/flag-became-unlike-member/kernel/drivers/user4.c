void f(struct dev *d)
{
	d->flags = F_SG[- | F_FAST | F_LOCAL-];{+
	d->lockless = true;
	d->pinned = true;+}
}
