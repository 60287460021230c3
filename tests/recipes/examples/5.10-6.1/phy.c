#include <linux/delay.h>
#include <linux/etherdevice.h>
#include <linux/irq.h>
#include <linux/phy.h>
#include "example.h"

static int ack_status;

static int ack(struct phy_device *phy)
{
	say("ack");
	return ack_status;
}

static int configure(struct phy_device *phy)
{
	say("interrupts %d", phy->interrupts == PHY_INTERRUPT_ENABLED);
	return 0;
}

static struct phy_driver driver = {
	.name = "example",
	.phy_id = 0x00420042,
	.phy_id_mask = ~0,
	.ack_interrupt = ack,
	.config_intr = configure,
};

static int read_register(struct mii_bus *bus, int address, int number)
{
	return number == MII_PHYSID1 || number == MII_PHYSID2 ? 0x42 : 0;
}

static int write_register(struct mii_bus *bus, int address, int number, u16 value)
{
	return 0;
}

static void interrupt(int irq)
{
	local_irq_disable();
	generic_handle_irq(irq);
	local_irq_enable();
	synchronize_irq(irq);
}

static void run(void)
{
	struct mii_bus *bus = mdiobus_alloc();
	int irq = irq_alloc_desc(0);
	struct phy_device *phy;

	irq_set_chip_and_handler(irq, &dummy_irq_chip, handle_simple_irq);
	irq_clear_status_flags(irq, IRQ_NOREQUEST);
	bus->name = "example";
	strcpy(bus->id, "example");
	bus->read = read_register;
	bus->write = write_register;
	bus->phy_mask = ~1;
	bus->irq[0] = irq;
	if (!must(!phy_driver_register(&driver, THIS_MODULE) && !mdiobus_register(bus), "register"))
		return;
	phy = phy_find_first(bus);
	/* The newer library quiets the PHY once more while it probes. */
	said_length = 0;
	phy_request_interrupt(phy);
	interrupt(irq);
	ack_status = -EIO;
	interrupt(irq);
	say("halted %d", phy->state == PHY_HALTED || phy->state == PHY_DOWN);
	ack_status = 0;
	phy_free_interrupt(phy);
	mdiobus_unregister(bus);
	mdiobus_free(bus);
	phy_driver_unregister(&driver);
	irq_free_desc(irq);
}
EXAMPLE(run);
