#include <linux/cpu.h>
#include <linux/spi/spi.h>
#include "example.h"

static void run(void)
{
	static struct spi_device spi;

	say("root %s", dev_name(cpu_subsys.dev_root));
	spi.chip_select = 255;
	say("chip %d", spi.chip_select);
}
EXAMPLE(run);
