// likely
#include <linux/api.h>
static struct item first;
static struct item *others[] = { &first, 0 };
static {+const +}struct item *items[] = { &first, 0 };
static const struct group group = {
	.items = items, //!
};
