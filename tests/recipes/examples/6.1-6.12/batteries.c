#include <linux/power_supply.h>
#include "example.h"

static const enum power_supply_property properties[] = { POWER_SUPPLY_PROP_USB_TYPE };
static const enum power_supply_usb_type kinds[] = {
	POWER_SUPPLY_USB_TYPE_UNKNOWN, POWER_SUPPLY_USB_TYPE_DCP, POWER_SUPPLY_USB_TYPE_PD,
};

static int get(struct power_supply *supply, enum power_supply_property which, union power_supply_propval *value)
{
	value->intval = POWER_SUPPLY_USB_TYPE_DCP;
	return 0;
}

static const struct power_supply_desc charger = {
	.name = "charger",
	.type = POWER_SUPPLY_TYPE_USB,
	.usb_types = kinds,
	.num_usb_types = ARRAY_SIZE(kinds),
	.properties = properties,
	.num_properties = ARRAY_SIZE(properties),
	.get_property = get,
};

static void run(void)
{
	struct device *parent = root_device_register("charger");
	struct power_supply *supply = power_supply_register(parent, &charger, NULL);

	shell("cat /sys/class/power_supply/charger/usb_type");
	power_supply_unregister(supply);
	root_device_unregister(parent);
}
EXAMPLE(run);
