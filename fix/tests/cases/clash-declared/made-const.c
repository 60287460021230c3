// exact
#include <linux/api.h>
[-extern struct kind bus; //!
-]int f(void) { return bus.a; }
