struct timer { int id; };
void timer_stop(struct timer *timer);
[-void timer_shutdown(struct timer *timer);-]
