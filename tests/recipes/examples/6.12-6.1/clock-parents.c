#include <linux/clk.h>
#include <linux/clk-provider.h>
#include "example.h"

static u8 get_parent(struct clk_hw *hw)
{
	return 0;
}

static int set_parent(struct clk_hw *hw, u8 index)
{
	say("parent %u", index);
	return 0;
}

static const struct clk_ops operations = {
	.determine_rate = clk_hw_determine_rate_no_reparent,
	.get_parent = get_parent,
	.set_parent = set_parent,
};

static void run(void)
{
	static const char *const parents[] = { "slow", "fast" };
	struct clk_hw *slow = clk_hw_register_fixed_rate(NULL, "slow", NULL, 0, 100);
	struct clk_hw *fast = clk_hw_register_fixed_rate(NULL, "fast", NULL, 0, 900);
	struct clk_hw choice = { .init = CLK_HW_INIT_PARENTS("choice", parents, &operations, 0) };

	must(!clk_hw_register(NULL, &choice), "register");
	say("nearest %ld", clk_round_rate(choice.clk, 900));
	clk_hw_unregister(&choice);
	clk_hw_unregister_fixed_rate(fast);
	clk_hw_unregister_fixed_rate(slow);
}
EXAMPLE(run);
