#ifndef _LINUX_SLAB_H
#define _LINUX_SLAB_H

#include <linux/types.h>

void *kzalloc(size_t size);
void kfree(const void *memory);

#endif
