void f(struct timer *t)
{
	[-timer_shutdown-]{+timer_stop+}(t);
}
