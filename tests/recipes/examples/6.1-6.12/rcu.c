#include <linux/rcupdate.h>
#include "example.h"

struct item {
	int value;
	struct rcu_head head;
};

static void run(void)
{
	struct item *headless = kzalloc(sizeof(*headless), GFP_KERNEL);
	struct item *headed = kzalloc(sizeof(*headed), GFP_KERNEL), *none = NULL;

	headless->value = 42;
	kfree_rcu(none);
	kfree_rcu(headed, head);
	kfree_rcu(headless);
	rcu_barrier();
	say("freed");
}
EXAMPLE(run);
