void f(struct timer *other)
{
	[-timer_shutdown-]{+timer_stop+}(other);
}
