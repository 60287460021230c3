void f(struct dev *d, int n)
{
	[-timer_init-]{+timer_setup+}(d->p, {+tock, +}n);[-
	d->p->function = tock;-]
}
