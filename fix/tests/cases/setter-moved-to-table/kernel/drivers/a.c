#include <linux/api.h>
{+struct queue_limits limits = { .depth = 4 };
+}void f(struct queue *q)
{
	start(q);
[-	queue_set_depth(q, n0);
-]}
