void f(struct dev *d, int n)
{
	[-timer_init-]{+timer_setup+}(&d->t, {+tick, +}n);[-
	d->t.function = tick;-]
}
