#include <linux/thermal.h>
#include "example.h"

static int read_zone(struct thermal_zone_device *zone, int *temperature)
{
	*temperature = -5000;
	return 0;
}

static struct thermal_zone_device_ops ops = { .get_temp = read_zone };

static void run(void)
{
	struct thermal_zone_device *zone = thermal_zone_device_register("example", 0, 0, NULL, &ops, NULL, 0, 0);

	if (!must(!IS_ERR(zone), "register"))
		return;
	shell("cd /sys/class/thermal/thermal_zone*; cat type temp mode; ls | grep -c trip || true");
	thermal_zone_device_unregister(zone);
}
EXAMPLE(run);
