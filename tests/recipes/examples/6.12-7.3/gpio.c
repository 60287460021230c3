#include <linux/gpio/driver.h>
#include <linux/platform_device.h>
#include "example.h"

struct bank {
	struct gpio_chip chip;
	/* A chip that outgrew its room would overwrite these. */
	u32 data, set, clear, out, in;
};

static void try_flags(struct device *dev, unsigned long size, unsigned long flags)
{
	struct bank *bank = kzalloc(sizeof(*bank), GFP_KERNEL);
	struct gpio_chip *chip = &bank->chip;
	unsigned long saved;
	int status;

	bank->data = 0x11;
	bank->set = 0x22;
	bank->out = 0x44;
	status = bgpio_init(chip, dev, size, (void __iomem *)&bank->data, (void __iomem *)&bank->set,
			    NULL, (void __iomem *)&bank->out, NULL, flags);
	say("status %d", status);
	if (!status) {
		chip->direction_output(chip, 3, 1);
		chip->direction_input(chip, 2);
		raw_spin_lock_irqsave(&chip->bgpio_lock, saved);
		say("%x %x, shadows %lx %lx", bank->set, bank->out, chip->bgpio_data, chip->bgpio_dir);
		raw_spin_unlock_irqrestore(&chip->bgpio_lock, saved);
		say("bits %d, reversed %d, line %d", chip->bgpio_bits, chip->be_bits, chip->get(chip, 3));
		chip->write_reg(chip->reg_set, 0x1234);
		say("%x %lx %lx", bank->set, chip->read_reg(chip->reg_dat), chip->read_reg(chip->reg_dir_out));
		say("unused %d %d", !chip->reg_clr, !chip->reg_dir_in);
	}
	kfree(bank);
}

static void run(void)
{
	struct platform_device *pdev = platform_device_register_simple("pins", -1, NULL, 0);

	try_flags(&pdev->dev, 3, 0);
	try_flags(&pdev->dev, 1, 0);
	try_flags(&pdev->dev, 4, BGPIOF_BIG_ENDIAN);
	try_flags(&pdev->dev, 4, BGPIOF_BIG_ENDIAN_BYTE_ORDER);
	try_flags(&pdev->dev, 4, BGPIOF_UNREADABLE_REG_SET);
	try_flags(&pdev->dev, 4, BGPIOF_UNREADABLE_REG_DIR);
	try_flags(&pdev->dev, 4, BGPIOF_READ_OUTPUT_REG_SET);
	try_flags(&pdev->dev, 4, BGPIOF_NO_OUTPUT);
	try_flags(&pdev->dev, 4, BGPIOF_NO_SET_ON_INPUT);
	platform_device_unregister(pdev);
}
EXAMPLE(run);
