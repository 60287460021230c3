// exact
#include <linux/api.h>
{+MODULE_IMPORT_NS("DMA");
+}MODULE_LICENSE("GPL");
