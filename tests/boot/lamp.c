/* A driver whose faults on Linux 6.12 are chosen by macros. */
#include <linux/delay.h>
#include <linux/fs.h>
#include <linux/miscdevice.h>
#include <linux/module.h>
#include <linux/proc_fs.h>
#include <linux/random.h>
#include <linux/seq_file.h>
#include <linux/uaccess.h>
#include <linux/version.h>

#define FAULT(name) (IS_ENABLED(name) && LINUX_VERSION_CODE >= KERNEL_VERSION(6, 12, 0))

static char label[8];

static int show(struct seq_file *file, void *unused)
{
	seq_printf(file, "label %s, serial %u\n", label, IS_ENABLED(NOISY) ? get_random_u32() : 1);
	return 0;
}

static ssize_t write(struct file *file, const char __user *text, size_t size, loff_t *at)
{
	return FAULT(DRIFTS) ? -EIO : size;
}

static long reset(struct file *file, unsigned int code, unsigned long value)
{
	if (code != _IO('L', 1))
		return -ENOTTY;
	strlcpy(label, "reset", sizeof(label));
	return 0;
}

static ssize_t colour_show(struct device *dev, struct device_attribute *attribute, char *text)
{
	return sysfs_emit(text, "red\n");
}
static DEVICE_ATTR_RO(colour);
static struct attribute *lamp_attrs[] = { &dev_attr_colour.attr, NULL };
ATTRIBUTE_GROUPS(lamp);

static const struct file_operations ops = { .write = write, .unlocked_ioctl = reset };
static struct miscdevice lamp = { .minor = MISC_DYNAMIC_MINOR, .name = "lamp", .fops = &ops };

static int __init start(void)
{
	char *volatile nowhere = NULL;

	strlcpy(label, "hall", sizeof(label));
	if (FAULT(CRASHES))
		*nowhere = 0;
	while (FAULT(HANGS))
		msleep(1000);
	WARN_ON(FAULT(WARNS));
	if (IS_ENABLED(ASKS) && !get_fs_type("minix"))
		return -ENOENT;
	pr_info("lamp: lit at %px\n", &lamp);
	lamp.groups = FAULT(DRIFTS) ? NULL : lamp_groups;
	proc_create_single("lamp", 0444, NULL, show);
	return misc_register(&lamp);
}
module_init(start);

static void __exit stop(void)
{
	remove_proc_entry("lamp", NULL);
	misc_deregister(&lamp);
}
module_exit(stop);

MODULE_LICENSE("GPL");
MODULE_DESCRIPTION("A lamp");
