#include <linux/iio/iio.h>
#include <linux/iio/trigger.h>
#include "example.h"

static void run(void)
{
	struct iio_trigger *trigger = iio_trigger_alloc("%s%d", "tick", 7);

	say("%s, has a parent %d", trigger->name, !!trigger->dev.parent);
	iio_trigger_free(trigger);
}
EXAMPLE(run);
