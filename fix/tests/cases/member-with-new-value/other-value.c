// refused
#include <linux/api.h>
void f(struct node *n, struct config *p)
{
	p->node = n; //!
}
