#include <linux/api.h>

struct chip {
	cycle_t started; // unknown-type cycle_t
	struct timer deadline; // incomplete-type timer
};

static const struct old_ops chip_ops = { // incomplete-type old_ops
	.open = NULL,
	.flags = 3,
};

int chip_start(struct device *dev, char *name)
{
	char *copy = duplicate(name); // unknown-function duplicate
	struct timeval now; // incomplete-type timeval

	printk("%s\n", duplicate(copy)); // unknown-function duplicate
	set_owner(find_parent(dev)); // unknown-function find_parent
	dev_warn(dev, "starting"); // unknown-function log_device
	return map_region(dev, BAR_LEGACY, 16); // unknown-identifier BAR_LEGACY
}

int chip_stop(struct device *dev, struct chip *chip)
{
	if (!chip->started)
		return BAR_LEGACY; // unknown-identifier BAR_LEGACY
#ifdef HAVE_OLD_BARS
	return BAR_LEGACY;
#endif
	return sizeof(chip_ops);
}
