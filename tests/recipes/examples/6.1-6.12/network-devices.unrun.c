/* It needs a device with a devlink port. */
#include <net/devlink.h>
#include "example.h"

int describe(struct devlink_info_req *request);

int describe(struct devlink_info_req *request)
{
	int status = devlink_info_driver_name_put(request, KBUILD_MODNAME);

	return status ?: devlink_info_serial_number_put(request, "1");
}
