// likely
[-#include <linux/a.h> //!
-]int x;
