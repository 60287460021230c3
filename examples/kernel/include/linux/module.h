#ifndef _LINUX_MODULE_H
#define _LINUX_MODULE_H

struct module;
extern struct module this_module;

#define THIS_MODULE (&this_module)
#define module_init(function) int init_module(void) { return function(); }

#endif
