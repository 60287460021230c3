#include "example.h"

int init_module(void)
{
	say("loaded");
	return publish();
}

void cleanup_module(void)
{
	remove_proc_entry(KBUILD_MODNAME, NULL);
}
