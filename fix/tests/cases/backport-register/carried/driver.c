// review: keeps its value
#include <linux/api.h>
{+#include "kernel-compat.h"
+}void f(struct dev *d, int n)
{
	n = REG_WAKE; //!
}
