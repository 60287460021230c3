#include <linux/interrupt.h>
#include <linux/irq.h>
#include <linux/irqdomain.h>
#include <linux/pm_runtime.h>
#include "example.h"

static void nothing(struct irq_data *data)
{
}

static irqreturn_t handle(int irq, void *data)
{
	return IRQ_HANDLED;
}

static struct irq_chip chip = { .name = "example", .irq_mask = nothing, .irq_unmask = nothing };

static void run(void)
{
	struct device *dev = root_device_register("interrupts");
	struct irq_domain *domain;
	int irq;

	pm_runtime_no_callbacks(dev);
	pm_runtime_enable(dev);
	chip.parent_device = dev;
	domain = irq_domain_add_linear(NULL, 1, &irq_domain_simple_ops, NULL);
	irq = irq_create_mapping(domain, 0);
	irq_set_chip_and_handler(irq, &chip, handle_simple_irq);
	must(!request_irq(irq, handle, 0, "example", NULL), "take the interrupt");
	say("powered %d", pm_runtime_active(dev));
	free_irq(irq, NULL);
	say("users %d", atomic_read(&dev->power.usage_count));
	irq_dispose_mapping(irq);
	irq_domain_remove(domain);
	pm_runtime_disable(dev);
	root_device_unregister(dev);
}
EXAMPLE(run);
