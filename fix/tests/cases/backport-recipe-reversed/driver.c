// likely
#include <linux/api.h>
static int tick(struct hrtimer *t);
void f(struct hrtimer *t)
{
	[-hrtimer_setup(t, tick, 1, 2);-]{+hrtimer_init(t, 1, 2);
	t->function = tick;+} //!
}
