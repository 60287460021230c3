#include <linux/delay.h>
#include <linux/i8042.h>
#include <linux/serio.h>
#include "example.h"

static int seen;

static bool filter(unsigned char data, unsigned char status, struct serio *port)
{
	WRITE_ONCE(seen, data);
	return true;
}

static void run(void)
{
	/* This command has the controller send a byte as if the keyboard had. */
	const int as_keyboard = 0x10d2;
	unsigned char key = 0x5a;
	int tries = 100;

	say("%d", i8042_install_filter(filter));
	say("%d", i8042_install_filter(filter));
	must(!i8042_command(&key, as_keyboard), "send a byte");
	while (!READ_ONCE(seen) && tries--)
		msleep(20);
	say("seen %x, removed %d", seen, i8042_remove_filter(filter));
}
EXAMPLE(run);
