/* The attributes of a SCSI host are in scsi.c, which has the host. */
#include <linux/kobject.h>
#include "example.h"

static ssize_t show(struct kobject *object, struct attribute *attribute, char *text)
{
	return sprintf(text, "%s of %s\n", attribute->name, object->name);
}

static void release(struct kobject *object)
{
}

static const struct sysfs_ops ops = { .show = show };
static struct attribute colour = { .name = "colour", .mode = 0444 };
static struct attribute secret = { .name = "secret", .mode = 0400 };
static struct attribute *both[] = { &colour, &secret, NULL };
static struct attribute *none[] = { NULL };

static struct kobj_type full_type = {
	.release = release,
	.sysfs_ops = &ops,
	.default_attrs = both,
};

static struct kobj_type bare_type = {
	.release = release,
	.default_attrs = none,
};

static void run(void)
{
	static struct kobject full, bare;

	say("%d", kobject_init_and_add(&full, &full_type, kernel_kobj, "full"));
	say("%d", kobject_init_and_add(&bare, &bare_type, &full, "bare"));
	shell("cd /sys/kernel/full; stat -c '%n %a' *; cat colour secret; ls bare");
	kobject_put(&bare);
	kobject_put(&full);
}
EXAMPLE(run);
