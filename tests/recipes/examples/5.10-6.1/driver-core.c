#include <linux/i2c.h>
#include <linux/property.h>
#include "example.h"

static u32 abilities(struct i2c_adapter *adapter)
{
	return 0;
}

static const struct i2c_algorithm algorithm = { .functionality = abilities };
static struct i2c_adapter adapter = { .name = "example", .algo = &algorithm };

static const struct property_entry properties[] = {
	PROPERTY_ENTRY_U32("pagesize", 16),
	{ }
};

static struct i2c_board_info board = {
	I2C_BOARD_INFO("chip", 0x50),
	.properties = properties,
};

static void run(void)
{
	int round;

	if (!must(!i2c_add_adapter(&adapter), "add an adapter"))
		return;
	for (round = 0; round < 2; round++) {
		struct i2c_client *client = i2c_new_client_device(&adapter, &board);
		u32 size = 0;

		if (!must(!IS_ERR(client), "add a client"))
			break;
		device_property_read_u32(&client->dev, "pagesize", &size);
		say("size %u, other %d", size, device_property_present(&client->dev, "other"));
		i2c_unregister_device(client);
	}
	i2c_del_adapter(&adapter);
}
EXAMPLE(run);
