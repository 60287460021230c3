// refused: queue_limits
#include <linux/api.h>
void f(struct queue *q, int n)
{
	queue_set_depth(q, n); //!
}
