#include <linux/can/dev.h>
#include "example.h"

static void run(void)
{
	struct net_device *dev = alloc_candev(0, 1);

	if (!must(dev, "allocate"))
		return;
	devm_can_led_init(dev);
	if (netif_running(dev))
		can_led_event(dev, CAN_LED_EVENT_OPEN);
	else
		say("down");
	shell("ls /sys/class/leds");
	free_candev(dev);
}
EXAMPLE(run);
