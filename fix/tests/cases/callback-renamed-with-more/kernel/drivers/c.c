#include <linux/api.h>
static void on(struct lamp *l{+, struct state *state+}) { }
struct ops o = {
	.[-enable-]{+atomic_enable+} = on,
{+	.make_copy = helper,
+}};
