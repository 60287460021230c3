#include <linux/api.h>
{+struct queue_limits limits = { .depth = 5 };
+}void f(struct queue *q)
{
	start(q);
[-	queue_set_depth(q, n1);
-]}
