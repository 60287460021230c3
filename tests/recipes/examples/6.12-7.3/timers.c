#include <linux/hrtimer.h>
#include <linux/timer.h>
#include "example.h"

static DECLARE_COMPLETION(fired);

static enum hrtimer_restart fire(struct hrtimer *timer)
{
	complete(&fired);
	return HRTIMER_NORESTART;
}

static void never(struct timer_list *timer)
{
}

static void run(void)
{
	static struct hrtimer fine;
	static struct timer_list coarse;

	hrtimer_init(&fine, CLOCK_MONOTONIC, HRTIMER_MODE_REL);
	fine.function = fire;
	hrtimer_start(&fine, 0, HRTIMER_MODE_REL);
	wait_for_completion(&fired);
	say("fired, and cancelled %d", hrtimer_cancel(&fine));
	timer_setup(&coarse, never, 0);
	say("idle %d", del_timer(&coarse));
	mod_timer(&coarse, jiffies + 1000 * HZ);
	say("pending %d", del_timer(&coarse));
	mod_timer(&coarse, jiffies + 1000 * HZ);
	say("pending %d", del_timer_sync(&coarse));
	mod_timer(&coarse, jiffies + 1000 * HZ);
	say("can start again %d", del_timer_sync(&coarse));
}
EXAMPLE(run);
