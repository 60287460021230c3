#include <linux/cpu.h>
#include <linux/spi/spi.h>
#include "example.h"

static void run(void)
{
	static struct bus_type own_bus = { .name = "own" };
	static struct spi_device spi;
	static DEFINE_IDA(numbers);

	say("root %s", dev_name(cpu_subsys.dev_root));
	spi.chip_select = 255;
	say("chip %d", spi.chip_select);
	say("unregistered %d and %d", !cpu_subsys.p, !own_bus.p);
	say("%d", ida_simple_get(&numbers, 0, 0, GFP_KERNEL));
	say("%d", ida_simple_get(&numbers, 7, 0, GFP_KERNEL));
	say("%d", ida_simple_get(&numbers, 7, 8, GFP_KERNEL));
	ida_destroy(&numbers);
}
EXAMPLE(run);
