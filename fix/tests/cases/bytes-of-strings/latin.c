// exact
#include <linux/api.h>
int show(void) { return [-put(1, "µl/min")-]{+emit("µl/min", 1)+}; } //!
