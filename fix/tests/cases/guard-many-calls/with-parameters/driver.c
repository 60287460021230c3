// likely
#include <linux/api.h>
{+#include "kernel-compat.h"
+}void f(void)
{
	[-drop-]{+release+}(1);
	[-drop-]{+release+}(2);
	[-drop-]{+release+}(3);
	[-drop-]{+release+}(4); /* drop never fails */
}
