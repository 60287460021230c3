// likely
#include <linux/api.h>
[-int-]{+long+} mine([-char *a, -]int b) { return b; }
struct ops o = {
	.[-ioctl-]{+unlocked_ioctl+} = mine, //!
};
