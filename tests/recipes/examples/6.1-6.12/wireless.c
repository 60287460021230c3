#include <net/mac80211.h>
#include "example.h"

/* mac80211 only checks that these are there, and none is called before the device registers. */
static void unused(void)
{
}

static const struct ieee80211_ops ops = {
	.tx = (void *)unused,
	.start = (void *)unused,
	.stop = (void *)unused,
	.config = (void *)unused,
	.add_interface = (void *)unused,
	.remove_interface = (void *)unused,
	.configure_filter = (void *)unused,
};

static void run(void)
{
	struct ieee80211_hw *hw = ieee80211_alloc_hw(0, &ops);

	say("allocated: %d", !!hw);
	if (must(hw, "allocate"))
		ieee80211_free_hw(hw);
}
EXAMPLE(run);
