#include <linux/clk.h>
#include <linux/clk-provider.h>
#include "example.h"

static u8 get_parent(struct clk_hw *hw)
{
	return 0;
}

static int set_parent(struct clk_hw *hw, u8 index)
{
	return 0;
}

static const struct clk_ops ops = {
	.get_parent = get_parent,
	.set_parent = set_parent,
};

static void run(void)
{
	static const char *const parents[] = { "example-source" };
	static const struct clk_init_data description = {
		.name = "example-mux", .ops = &ops, .parent_names = parents, .num_parents = 1,
	};
	static struct clk_hw hw = { .init = &description };
	struct clk_hw *source = clk_hw_register_fixed_rate(NULL, parents[0], NULL, 0, 5000);

	if (must(!clk_hw_register(NULL, &hw), "register")) {
		say("%ld %ld", clk_round_rate(hw.clk, 0), clk_round_rate(hw.clk, 9000));
		clk_hw_unregister(&hw);
	}
	clk_hw_unregister_fixed_rate(source);
}
EXAMPLE(run);
