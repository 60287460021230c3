#include <linux/random.h>
#include <linux/ktime.h>
#include "example.h"

static void run(void)
{
	u32 quick = 0, strong = 0;
	u8 bytes[33] = { };
	int round;

	for (round = 0; round < 64; round++) {
		quick |= prandom_u32();
		strong |= get_random_int();
	}
	say("bits seen: %x %x", quick, strong);
	prandom_bytes(bytes, 32);
	say("filled %d, beyond %d", !!memchr_inv(bytes, 0, 32), bytes[32]);
	say("is now: %d", abs((long)(get_seconds() - ktime_get_real_seconds())) < 5);
}
EXAMPLE(run);
