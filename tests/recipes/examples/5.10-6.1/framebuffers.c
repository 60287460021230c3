#include <drm/drm_gem_framebuffer_helper.h>
#include <drm/drm_plane.h>
#include "example.h"

static void run(void)
{
	static struct drm_plane_state without_buffer;
	static struct drm_plane plane;

	say("%d", drm_gem_fb_prepare_fb(&plane, &without_buffer));
}
EXAMPLE(run);
