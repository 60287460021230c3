// review: `probe` took over
#include <linux/api.h>
int mine(char *a) { return 0; }
struct ops o = {
	.[-probe_new-]{+probe+} = mine, //!
};
