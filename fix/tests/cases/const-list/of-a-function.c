// likely
#include <linux/api.h>
static struct item *items[2];
void f(struct group *group, struct item *one)
{
	static {+const +}struct item *items[2];

	items[0] = one;
	group->items = items; //!
}
