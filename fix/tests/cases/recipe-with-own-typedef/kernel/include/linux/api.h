typedef unsigned char u8;
typedef unsigned long size_t;
struct edid { int a; };
struct drm_connector { int a; };
struct drm_edid;
const struct drm_edid *drm_edid_read_custom(struct drm_connector *c, void *read, void *context);
const struct edid *drm_edid_raw(const struct drm_edid *whole);
struct edid *drm_edid_duplicate(const struct edid *edid);
void drm_edid_free(const struct drm_edid *whole);
[-struct edid *drm_do_get_edid(struct drm_connector *c,
	int (*read)(void *context, u8 *to, unsigned int block, size_t size), void *context);
-]