// review: lamp.users
#include <linux/api.h>
{+#include "kernel-compat.h"
+}void f(struct lamp *l) { lamp_init(l); } //!
