// likely
#include <linux/api.h>
static int get(struct [-info-]{+kernel_info+} *info)
{
	info->index = info->mode;
	return 0;
}
struct ops ops = { .get = get }; //!
