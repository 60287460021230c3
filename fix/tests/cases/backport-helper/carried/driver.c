// exact
#include <linux/api.h>
{+#include "kernel-compat.h"
+}void f(struct dev *d, int n)
{
	n = is_idle(d); //!
}
