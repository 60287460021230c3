// likely
#include <linux/api.h>
static int fan_start(void) { return 0; }
static int fan_stop(void) { return 0; }
{+static int fan_turn(int on) { return pick(on, fan_start, fan_stop); }

+}struct ops both = {
[-	.stop = fan_stop,
-]	[-.start = fan_start-]{+.turn = fan_turn+}, //!
};
{+static int fan_turn_2(int on) { return pick(on, fan_start, NULL); }

+}struct ops one = { .id = 1, [-.start = fan_start-]{+.turn = fan_turn_2+} }; //!
