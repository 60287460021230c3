#include <linux/completion.h>
#include <linux/hrtimer.h>
#include "example.h"

static DECLARE_COMPLETION(rung);

static enum hrtimer_restart ring(struct hrtimer *timer)
{
	complete(&rung);
	return HRTIMER_NORESTART;
}

static void run(void)
{
	struct hrtimer timer;

	hrtimer_init_on_stack(&timer, CLOCK_MONOTONIC, HRTIMER_MODE_REL);
	timer.function = ring;
	hrtimer_start(&timer, 0, HRTIMER_MODE_REL);
	say("rang %d", !!wait_for_completion_timeout(&rung, 10 * HZ));
	hrtimer_cancel(&timer);
	destroy_hrtimer_on_stack(&timer);
}
EXAMPLE(run);
