/* It needs a machine that goes to sleep. */
#include <linux/syscore_ops.h>
#include "example.h"

static int suspend(void)
{
	return 0;
}

static struct syscore_ops operations = { .suspend = suspend };

static void __exit stop(void)
{
	unregister_syscore_ops(&operations);
}
module_exit(stop);

static int __init start(void)
{
	register_syscore_ops(&operations);
	return 0;
}
module_init(start);
