// review: own
#include <linux/api.h>
{+#include "kernel-compat.h"
+}int f(struct board_data *d) { return d->first; } //!
