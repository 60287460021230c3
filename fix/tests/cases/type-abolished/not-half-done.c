// refused
#include <linux/api.h>
struct plat p = { .add = 1 }; //!
