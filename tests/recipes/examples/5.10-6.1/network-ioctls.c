#include <linux/etherdevice.h>
#include <net/sock.h>
#include "example.h"

static int control(struct net_device *dev, struct ifreq *request, int command)
{
	say("command %#x", command);
	return command == SIOCGMIIPHY ? -EIO : 0;
}

static const struct net_device_ops ops = {
	.ndo_do_ioctl = control,
};

static void run(void)
{
	static const unsigned int commands[] = { SIOCDEVPRIVATE, SIOCDEVPRIVATE + 15, SIOCGMIIPHY };
	struct net_device *dev = alloc_netdev(0, "ioctls0", NET_NAME_UNKNOWN, ether_setup);
	struct socket *socket;
	struct file *file;
	int at;

	dev->netdev_ops = &ops;
	if (!must(!register_netdev(dev) && !sock_create(AF_INET, SOCK_DGRAM, 0, &socket), "register"))
		return;
	file = sock_alloc_file(socket, 0, NULL);
	for (at = 0; at < ARRAY_SIZE(commands); at++) {
		struct ifreq request = { .ifr_name = "ioctls0" };

		say("%ld", call_ioctl(file, commands[at], &request, sizeof(request)));
	}
	fput(file);
	unregister_netdev(dev);
	free_netdev(dev);
}
EXAMPLE(run);
