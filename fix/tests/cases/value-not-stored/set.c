// review: no longer stored
#include <linux/api.h>
void start(struct lamp *lamp, struct lamp *up) { lamp->[-parent = up-]{+parent_bus = &lamp_bus+}; } //!
