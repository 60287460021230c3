// exact
#include <linux/api.h>
#ifndef MODULE
int own_start(void)
#else
[-int init_module-]{+static int driver_init_module+}(void)
#endif
{
	return 0;
}
{+#ifndef MODULE
#else
module_init(driver_init_module);
#endif
+}