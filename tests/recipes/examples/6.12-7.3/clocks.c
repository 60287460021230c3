#include <linux/clk.h>
#include <linux/clk-provider.h>
#include "example.h"

static long round_rate(struct clk_hw *hw, unsigned long rate, unsigned long *parent_rate)
{
	return rate > 1000000 ? -ERANGE : rate / 1000 * 1000;
}

static unsigned long current_rate(struct clk_hw *hw, unsigned long parent_rate)
{
	return 1000;
}

static const struct clk_ops ops = {
	.recalc_rate = current_rate,
	.round_rate = round_rate,
};

static void run(void)
{
	static const struct clk_init_data description = { .name = "example", .ops = &ops };
	static struct clk_hw hw = { .init = &description };

	if (!must(!clk_hw_register(NULL, &hw), "register"))
		return;
	say("%ld", clk_round_rate(hw.clk, 0));
	say("%ld", clk_round_rate(hw.clk, 4321));
	say("%ld", clk_round_rate(hw.clk, 1000001));
	clk_hw_unregister(&hw);
}
EXAMPLE(run);
