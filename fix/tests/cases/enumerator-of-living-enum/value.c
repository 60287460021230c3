// refused
#include <linux/api.h>
int c = GREEN; //!
