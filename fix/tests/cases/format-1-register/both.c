// exact
#include <linux/api.h>
[-int init_module-]{+static int driver_init_module+}(void)
{
	return 0;
}
{+module_init(driver_init_module);
+}
[-void cleanup_module-]{+static void driver_cleanup_module+}(void)
{
	return;
}
{+module_exit(driver_cleanup_module);
+}