#include <linux/posix-clock.h>
#include <linux/ptp_clock_kernel.h>
#include "example.h"

static int tune(struct ptp_clock_info *info, s32 ppb)
{
	say("tune by %d", ppb);
	return ppb == 1000 ? -EIO : 0;
}

static int get_time(struct ptp_clock_info *info, struct timespec64 *time)
{
	return -EIO;
}

static int set_time(struct ptp_clock_info *info, const struct timespec64 *time)
{
	return -EIO;
}

static struct ptp_clock_info info = {
	.name = "example",
	.max_adj = 100000,
	.adjfreq = tune,
	.gettime64 = get_time,
	.settime64 = set_time,
};

static void run(void)
{
	static const long steps[] = { 0, 1, -66, 65536, -100 * 65536, 101 * 65536 };
	struct ptp_clock *clock = ptp_clock_register(&info, NULL);
	/* A PTP clock begins with the POSIX clock that the system call reaches. */
	struct posix_clock *posix = (struct posix_clock *)clock;
	int at;

	if (!must(!IS_ERR_OR_NULL(clock), "register"))
		return;
	for (at = 0; at < ARRAY_SIZE(steps); at++) {
		struct __kernel_timex request = { .modes = ADJ_FREQUENCY, .freq = steps[at] };

		say("%d", posix->ops.clock_adjtime(posix, &request));
	}
	ptp_clock_unregister(clock);
}
EXAMPLE(run);
