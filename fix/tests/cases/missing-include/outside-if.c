// exact
#include <linux/fs.h>
{+#include <linux/slab.h>
+}#if 1
#include <linux/pm.h>
#endif
int x; //!
