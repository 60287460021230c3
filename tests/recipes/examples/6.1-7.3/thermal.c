// unreached: a lack of memory.
#include <linux/thermal.h>
#include "example.h"

static int limits[] = { 60000, 95000 };

static int read_zone(struct thermal_zone_device *zone, int *temperature)
{
	*temperature = *(int *)zone->devdata - 20000;
	return 0;
}

static int trip_type(struct thermal_zone_device *zone, int trip, enum thermal_trip_type *type)
{
	*type = trip ? THERMAL_TRIP_HOT : THERMAL_TRIP_ACTIVE;
	return 0;
}

static int trip_temperature(struct thermal_zone_device *zone, int trip, int *temperature)
{
	*temperature = ((int *)zone->devdata)[trip];
	return 0;
}

static int trip_hysteresis(struct thermal_zone_device *zone, int trip, int *hysteresis)
{
	*hysteresis = 500 * trip;
	return 0;
}

static struct thermal_zone_device_ops ops = {
	.get_temp = read_zone,
	.get_trip_type = trip_type,
	.get_trip_temp = trip_temperature,
	.get_trip_hyst = trip_hysteresis,
};

static void run(void)
{
	struct thermal_zone_device *zone = thermal_zone_device_register("tripped", 2, 0, limits, &ops, NULL, 900, 500);

	if (!must(!IS_ERR(zone), "register"))
		return;
	say("%s, number %d, %s", zone->type, zone->id, dev_name(&zone->device));
	shell("cd /sys/class/thermal/thermal_zone*; cat temp trip_point_*");
	thermal_zone_device_unregister(zone);
}
EXAMPLE(run);
