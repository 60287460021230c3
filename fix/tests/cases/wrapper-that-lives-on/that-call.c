// exact
#include <linux/api.h>
int f(struct port *p)
{
	return [-uses_bus-]{+is_serial+}(p[-, &serial_bus-]); //!
}
