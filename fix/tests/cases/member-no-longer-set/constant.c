// likely
#include <linux/api.h>
void f(struct config *c, int id)
{
	c->width = 1;
[-	c->slave_id = OWN_ID; //!
-]}
