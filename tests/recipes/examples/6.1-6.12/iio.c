#include <linux/iio/iio.h>
#include <linux/iio/iio-opaque.h>
#include "example.h"

static void lock_and_unlock(struct iio_dev *device)
{
	mutex_lock(&device->mlock);
	say("held in mode %d", iio_device_get_current_mode(device));
	mutex_unlock(&device->mlock);
}

static void run(void)
{
	struct iio_dev *device = iio_device_alloc(NULL, 0);

	lock_and_unlock(device);
	to_iio_dev_opaque(device)->currentmode = INDIO_BUFFER_SOFTWARE;
	lock_and_unlock(device);
	lock_and_unlock(device);
	iio_device_free(device);
}
EXAMPLE(run);
