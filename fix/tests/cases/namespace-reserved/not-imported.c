// refused: only to modules of its own
#include <linux/api.h>
MODULE_LICENSE("GPL");
