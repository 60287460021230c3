// likely
#include <linux/api.h>
{+#include "kernel-compat.h"
+}void f(struct dev *d, int n)
{
	settle(n); //!
}
