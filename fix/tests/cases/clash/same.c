// exact
#include <linux/api.h>
[-#define TWICE(b) (b * 2) //!
-]int y = TWICE(1);
