#ifndef _LINUX_DEVICE_H
#define _LINUX_DEVICE_H

#include <linux/module.h>
#include <linux/slab.h>
#include <linux/types.h>

struct class;

struct class *class_create(struct module *owner, const char *name);
void class_destroy(struct class *class);

#endif
