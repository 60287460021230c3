// likely
#include <linux/api.h>
{+#include "kernel-compat.h"
+}void f(struct dev *d)
{
	struct label room; //!
	
	label_of(1, &room);
}
