#include <linux/device.h>
#include <linux/semaphore.h>
#include "example.h"

static DEFINE_SEMAPHORE(turn);

static void run(void)
{
	struct class *class = class_create(THIS_MODULE, "example");

	say("class %d", PTR_ERR_OR_ZERO(class));
	shell("ls -d /sys/class/example");
	class_destroy(class);
	say("first %d", down_trylock(&turn));
	say("second %d", down_trylock(&turn));
}
EXAMPLE(run);
