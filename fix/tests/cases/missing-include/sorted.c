// exact
#include <linux/fs.h>
{+#include <linux/slab.h>
+}#include <linux/usb.h>
#include "own.h"
int x; //!
