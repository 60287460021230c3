// likely
#include <linux/api.h>
static int port(struct [-addr-]{+any_addr+} *a) { return ((struct in *)a)->port; }
int run(struct [-addr-]{+any_addr+} *where) { return port(where); }
struct ops o = {
	.run = run, //!
};
