/* It needs a radio modem. */
#include <linux/netdevice.h>
#include <linux/hdlcdrv.h>
#include "example.h"

static int control(struct net_device *dev, struct ifreq *request, struct hdlcdrv_ioctl *order, int command)
{
	return copy_to_user(request->ifr_data, order, sizeof(*order)) ? -EFAULT : 0;
}

const struct hdlcdrv_ops operations = { .ioctl = control };
