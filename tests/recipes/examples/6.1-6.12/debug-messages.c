#include <sound/core.h>
#include "example.h"

static void run(void)
{
	snd_printd("a message for debugging: %d\n", 1);
	snd_printdd("a message for close debugging\n");
	shell("dmesg | grep -c 'message for .*debugging' || true");
}
EXAMPLE(run);
