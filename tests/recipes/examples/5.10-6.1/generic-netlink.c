#include <net/genetlink.h>
#include "example.h"

static int answer(struct sk_buff *request, struct genl_info *info)
{
	return 0;
}

static const struct genl_ops commands[] = {
	{ .cmd = 1, .doit = answer, .validate = GENL_DONT_VALIDATE_STRICT },
};

static struct genl_family family = {
	.name = "example",
	.module = THIS_MODULE,
	.ops = commands,
	.n_ops = ARRAY_SIZE(commands),
};

static void run(void)
{
	if (must(!genl_register_family(&family), "register"))
		say("unregistering gives %d", genl_unregister_family(&family));
}
EXAMPLE(run);
