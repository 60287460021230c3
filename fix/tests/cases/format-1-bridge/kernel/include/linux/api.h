struct clk_hw { int id; };
struct clk_rate_request { unsigned long rate, best_parent_rate; };
struct clk_ops { int flags; [-long (*round_rate)(struct clk_hw *hw, unsigned long rate, unsigned long *parent);-]
	int (*determine_rate)(struct clk_hw *hw, struct clk_rate_request *req); };
