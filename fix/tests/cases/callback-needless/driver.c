// review: no longer calls `poll`
#include <linux/api.h>
static int {+__maybe_unused +}poll(void) { return 1; }
struct ops o = {
	.open = NULL,
[-	.poll = poll, //!
-]};
