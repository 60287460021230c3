#include <linux/device.h>
#include <linux/power_supply.h>
#include "example.h"

static const enum power_supply_property properties[] = { POWER_SUPPLY_PROP_ONLINE };

static int get(struct power_supply *supply, enum power_supply_property which, union power_supply_propval *value)
{
	value->intval = 1;
	return 0;
}

#define MAINS .type = POWER_SUPPLY_TYPE_MAINS, .properties = properties, .num_properties = 1, .get_property = get
static const struct power_supply_desc own = { .name = "quiet", MAINS }, managed = { .name = "managed", MAINS };

static void run(void)
{
	struct power_supply_config config = { .drv_data = "data" };
	struct device *parent = root_device_register("quiet");
	struct power_supply *supply = power_supply_register_no_ws(parent, &own, NULL);

	say("wakes %d", device_can_wakeup(&supply->dev));
	power_supply_unregister(supply);
	devres_open_group(parent, parent, GFP_KERNEL);
	supply = devm_power_supply_register_no_ws(parent, &managed, &config);
	say("wakes %d, %s", device_can_wakeup(&supply->dev), (char *)power_supply_get_drvdata(supply));
	devres_release_group(parent, parent);
	root_device_unregister(parent);
}
EXAMPLE(run);
