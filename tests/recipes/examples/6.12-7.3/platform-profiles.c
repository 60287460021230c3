#include <linux/platform_profile.h>
#include "example.h"

static struct modes {
	enum platform_profile_option chosen;
	struct platform_profile_handler handler;
} modes = { .chosen = PLATFORM_PROFILE_QUIET };

static int get(struct platform_profile_handler *handler, enum platform_profile_option *mode)
{
	*mode = container_of(handler, struct modes, handler)->chosen;
	return 0;
}

static int set(struct platform_profile_handler *handler, enum platform_profile_option mode)
{
	container_of(handler, struct modes, handler)->chosen = mode;
	return 0;
}

static void run(void)
{
	modes.handler.profile_get = get;
	modes.handler.profile_set = set;
	set_bit(PLATFORM_PROFILE_QUIET, modes.handler.choices);
	set_bit(PLATFORM_PROFILE_PERFORMANCE, modes.handler.choices);
	say("first %d", platform_profile_register(&modes.handler));
	say("second %d", platform_profile_register(&modes.handler));
	platform_profile_notify();
	shell("cd /sys/firmware/acpi; cat platform_profile*; echo performance >platform_profile;"
	      "! echo cool 2>/dev/null >platform_profile; cat platform_profile");
	say("removed %d", platform_profile_remove());
}
EXAMPLE(run);
