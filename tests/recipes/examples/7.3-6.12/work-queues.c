#include <linux/delay.h>
#include <linux/device.h>
#include <linux/workqueue.h>
#include "example.h"

static void work_slowly(struct work_struct *work)
{
	msleep(200);
	say("done");
}

static DECLARE_WORK(work, work_slowly);

static void run(void)
{
	struct device *dev = root_device_register("worker");

	devres_open_group(dev, dev, GFP_KERNEL);
	queue_work(devm_alloc_workqueue(dev, "example%d", WQ_UNBOUND, 1, 7), &work);
	devres_release_group(dev, dev);
	say("released");
	root_device_unregister(dev);
}
EXAMPLE(run);
