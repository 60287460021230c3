// exact
#include <linux/api.h>
int f(struct port *p, struct bus *mine)
{
	return [-uses_bus(p, mine)-]{+p->bus == mine+}; //!
}
