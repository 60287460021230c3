#include <linux/hdlc.h>
#include <linux/rtnetlink.h>
#include <linux/version.h>
#include "example.h"

static int configure(struct net_device *dev, struct ifreq *request)
{
	if (request->ifr_settings.type != 0x2fff)
		return -EINVAL;
	request->ifr_settings.size += 2;
	return 0;
}

static struct hdlc_proto protocol = { .ioctl = configure, .module = THIS_MODULE };

static void run(void)
{
	struct ifreq request = { .ifr_settings = { .type = 0x2fff, .size = 5 } };
	struct net_device *dev = alloc_hdlcdev(NULL);

	register_hdlc_protocol(&protocol);
#if LINUX_VERSION_CODE >= KERNEL_VERSION(5, 15, 0)
	say("%d", hdlc_ioctl(dev, &request.ifr_settings));
#else
	say("%d", hdlc_ioctl(dev, &request, SIOCWANDEV));
#endif
	say("size %u", request.ifr_settings.size);
	unregister_hdlc_protocol(&protocol);
	free_netdev(dev);
}
EXAMPLE(run);
