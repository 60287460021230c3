#include <linux/api.h>

#define CHIP_BAR 2

static void chip_interrupt(int irq)
{
}

int chip_open(struct device *dev, dma_addr_t buffer)
{
	void *class = class_create(THIS_MODULE, "chip"); // arg-count class_create
	int status;

	status = map_region(dev, // arg-count map_region
			    CHIP_BAR);
	status |= set_owner(THIS_MODULE); // arg-type set_owner
	status |= request_irq(CHIP_BAR, chip_interrupt); // arg-type request_irq
	status |= dev->ops->transfer(dev, buffer); // arg-type transfer
	dev->ops->reset(dev); // arg-count reset
	status |= setup_queue(dev, 4); // arg-type setup_queue
	down(&dev->lock); // arg-type down
	return status + !class;
}

int chip_close(struct device *dev)
{
	int id, status;

	id = register_device("chip"); // return-type register_device
	status = unregister_device(dev); // return-type unregister_device
	if (unregister_device(dev)) // return-type unregister_device
		return id + status;
	return unregister_device(dev); // return-type unregister_device
}
