#include <linux/tty.h>
#include "example.h"

static struct tty_ldisc_ops discipline = {
	.magic = TTY_LDISC_MAGIC,
	.name = "example",
};

static void run(void)
{
	say("too high: %d", tty_register_ldisc(1000, &discipline));
	say("registered: %d", tty_register_ldisc(N_X25, &discipline));
	shell("grep example /proc/tty/ldiscs");
	say("unregistered: %d", tty_unregister_ldisc(N_X25));
	shell("grep -c example /proc/tty/ldiscs || true");
}
EXAMPLE(run);
