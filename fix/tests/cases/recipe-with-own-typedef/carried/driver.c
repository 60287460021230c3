// exact
#include <linux/api.h>
{+#include "kernel-compat.h"
+}struct edid *f(struct drm_connector *c)
{
	return drm_do_get_edid(c, 0, 0); //!
}
