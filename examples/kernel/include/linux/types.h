#ifndef _LINUX_TYPES_H
#define _LINUX_TYPES_H

#define NULL ((void *)0)

#define ENOMEM 12
#define ENODEV 19

typedef unsigned char u8;
typedef __SIZE_TYPE__ size_t;

#endif
