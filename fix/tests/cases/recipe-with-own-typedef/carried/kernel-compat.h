{+/* SPDX-License-Identifier: GPL-2.0-only */
/* Lets this driver build on kernels whose interfaces differ. */
#ifndef KERNEL_COMPAT_H
#define KERNEL_COMPAT_H

#include <linux/api.h>
/* Gives a plain copy of the EDID, which the caller frees with kfree(). */
typedef int compat_edid_reader(void *context, u8 *buffer, unsigned int block, size_t size);

static inline struct edid *drm_do_get_edid(struct drm_connector *connector,
					   compat_edid_reader *read, void *context)
{
	const struct drm_edid *whole = drm_edid_read_custom(connector, read, context);
	struct edid *copy = whole ? drm_edid_duplicate(drm_edid_raw(whole)) : NULL;

	drm_edid_free(whole);
	return copy;
}

#endif
+}