// exact
#include <linux/api.h>
#define {+DRIVER_+}TWICE(a) (a, a) //!
int y = {+DRIVER_+}TWICE(1);
