#include <linux/iio/iio.h>
#include <linux/iio/iio-opaque.h>
#include "example.h"

static int read_in_scope(struct iio_dev *device, bool leaves_early)
{
	iio_device_claim_direct_scoped(return -EBUSY, device) {
		if (leaves_early)
			return 1;
	}
	return 2;
}

static void claim(struct iio_dev *device)
{
	int status = iio_device_claim_direct_mode(device);

	say("status %d", status);
	if (!status)
		iio_device_release_direct_mode(device);
	if (iio_device_claim_direct_mode(device))
		say("busy");
	else
		iio_device_release_direct_mode(device);
	say("early %d", read_in_scope(device, true));
	say("late %d", read_in_scope(device, false));
	say("locked %d", mutex_is_locked(&to_iio_dev_opaque(device)->mlock));
}

static void run(void)
{
	struct iio_dev *device = iio_device_alloc(NULL, 0);

	claim(device);
	to_iio_dev_opaque(device)->currentmode = INDIO_BUFFER_SOFTWARE;
	claim(device);
	iio_device_free(device);
}
EXAMPLE(run);
