// likely
#include <linux/api.h>
static struct entry given[] = {
	{ .name = "a" },
[-	{ .name = NULL },
-]};
static struct entry own[] = { { .name = "b" }, { } };
int start(void) { return enrol("dev", given, 0); } //!
