// likely
#include <linux/api.h>
struct port_ops ops = { [-.hub_reset-]{+.hub.soft+} = reset }; //!
