// likely
#include <linux/api.h>
static long near(struct clk_hw *hw, unsigned long rate, unsigned long *parent) { return rate; }

{+static int near_determine_rate(struct clk_hw *hw, struct clk_rate_request *req)
{
	long rate = near(hw, req->rate, &req->best_parent_rate);

	if (rate < 0)
		return rate;
	req->rate = rate;
	return 0;
}

+}/* The first clock. */
struct clk_ops first = {
	[-.round_rate = near-]{+.determine_rate = near_determine_rate+}, //!
};
struct clk_ops second = {
	[-.round_rate = near-]{+.determine_rate = near_determine_rate+}, //!
};
