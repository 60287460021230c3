/* It needs a device tree. */
#include <linux/iio/iio.h>
#include <linux/iio/trigger.h>
#include <linux/of.h>
#include "example.h"

static int find_channel(struct iio_dev *dev, const struct of_phandle_args *given)
{
	return given->args_count ? given->args[0] : -EINVAL;
}

const struct iio_info operations = { .of_xlate = find_channel };
