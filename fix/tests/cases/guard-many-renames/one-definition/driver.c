// likely
#include <linux/api.h>
{+#include "kernel-compat.h"
+}struct [-plat-]{+config+} *a;
struct [-plat-]{+config+} *a;
struct [-plat-]{+config+} *a;
struct [-plat-]{+config+} *a;
