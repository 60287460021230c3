// refused: `determine_rate` is already set
#include <linux/api.h>
static long near(struct clk_hw *hw, unsigned long rate, unsigned long *parent) { return rate; }
struct clk_ops first = {
	.round_rate = near, //!
	.determine_rate = other,
};
