#include <linux/kobject.h>
#include <linux/module.h>

int closed_notify(struct kobject *object);

int closed_notify(struct kobject *object)
{
	return kobject_uevent(object, KOBJ_CHANGE);
}

MODULE_DESCRIPTION("Uses a GPL-only export under another licence");
MODULE_LICENSE("Proprietary");
