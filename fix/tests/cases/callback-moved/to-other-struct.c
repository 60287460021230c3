// review: driver.fbdev_probe
#include <linux/api.h>
static int make(struct helper *h, struct size *s) { return 0; }
struct helper_ops o = {
	.a = 1,
[-	.fb_probe = make, //!
-]};
struct driver d = {
{+	.fbdev_probe = make,
+}	.a = 1,
};
