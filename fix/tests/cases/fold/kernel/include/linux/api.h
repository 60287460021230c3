struct timer { int (*function)(void); };
[-void timer_init(struct timer *t, int clock);-]
void timer_setup(struct timer *t, int (*f)(void), int clock);
