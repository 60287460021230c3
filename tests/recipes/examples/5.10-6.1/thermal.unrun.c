/* It needs a device tree. */
#include <linux/thermal.h>
#include "example.h"

static int read_sensor(void *data, int *temperature)
{
	*temperature = *(int *)data;
	return 0;
}

static int set_window(void *data, int low, int high)
{
	*(int *)data = low;
	return 0;
}

const struct thermal_zone_of_device_ops sensor_ops = {
	.get_temp = read_sensor,
	.set_trips = set_window,
};
