/* No firmware describes this battery, so only the path that fails can run. */
#include <linux/platform_device.h>
#include <linux/power_supply.h>
#include "example.h"

static int get(struct power_supply *supply, enum power_supply_property which,
	       union power_supply_propval *value)
{
	return -ENODATA;
}

static const enum power_supply_property properties[] = { POWER_SUPPLY_PROP_SERIAL_NUMBER };

static const struct power_supply_desc description = {
	.name = "cell",
	.properties = properties,
	.num_properties = ARRAY_SIZE(properties),
	.get_property = get,
};

static void run(void)
{
	struct platform_device *parent = platform_device_register_simple("cell", -1, NULL, 0);
	struct power_supply *supply = power_supply_register(&parent->dev, &description, NULL);
	struct power_supply_battery_info info = { };

	if (!must(!IS_ERR(supply), "register"))
		return;
	say("fails: %d", power_supply_get_battery_info(supply, &info) < 0);
	say("charge: %d", info.charge_full_design_uah);
	say("voltage: %d", info.voltage_min_design_uv);
	power_supply_put_battery_info(supply, &info);
	power_supply_unregister(supply);
	platform_device_unregister(parent);
}
EXAMPLE(run);
