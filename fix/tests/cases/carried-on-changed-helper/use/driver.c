// likely
#include <linux/api.h>
{+#include "kernel-compat.h"
+}void f(void)
{
	settle(3); //!
}
