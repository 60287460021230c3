#include <drm/drm_atomic.h>
#include <drm/drm_atomic_helper.h>
#include <drm/drm_atomic_uapi.h>
#include <drm/drm_drv.h>
#include <drm/drm_framebuffer.h>
#include <drm/drm_modeset_helper_vtables.h>
#include <linux/pci.h>
#include "example.h"

static int check_plane(struct drm_plane *plane, struct drm_plane_state *state)
{
	say("check plane at %d, now at %d", state->crtc_x, plane->state->crtc_x);
	return 0;
}

static void update_plane(struct drm_plane *plane, struct drm_plane_state *old)
{
	say("plane from %d to %d", old->crtc_x, plane->state->crtc_x);
}

static void disable_plane(struct drm_plane *plane, struct drm_plane_state *old)
{
	say("no plane at %d", old->crtc_x);
}

static int check_screen(struct drm_crtc *crtc, struct drm_crtc_state *state)
{
	say("check screen %d", state->active);
	return 0;
}

static void begin(struct drm_crtc *crtc, struct drm_crtc_state *old)
{
	say("begin from %d", old->active);
}

static void flush(struct drm_crtc *crtc, struct drm_crtc_state *old)
{
	say("flush from %d", old->active);
}

static void enable(struct drm_crtc *crtc, struct drm_crtc_state *old)
{
	say("enable from %d", old->active);
}

static void disable(struct drm_crtc *crtc, struct drm_crtc_state *old)
{
	say("disable from %d", old->active);
}

static const struct drm_plane_helper_funcs plane_helpers = {
	.atomic_check = check_plane,
	.atomic_update = update_plane,
	.atomic_disable = disable_plane,
};
static const struct drm_crtc_helper_funcs screen_helpers = {
	.atomic_check = check_screen,
	.atomic_begin = begin,
	.atomic_flush = flush,
	.atomic_enable = enable,
	.atomic_disable = disable,
};

/* The helpers need only these members, so no device is registered. */
static struct drm_device drm;
static struct drm_plane plane = { .dev = &drm, .helper_private = &plane_helpers };
static struct drm_crtc screen = { .dev = &drm, .primary = &plane, .helper_private = &screen_helpers };

static void change(struct drm_plane_state *from, struct drm_plane_state *to, bool is_on)
{
	static struct drm_crtc_state was, now;
	struct __drm_planes_state planes = { .ptr = &plane, .old_state = from, .new_state = to };
	struct __drm_crtcs_state screens = { .ptr = &screen, .old_state = &was, .new_state = &now };
	struct drm_atomic_state update = { .dev = &drm, .planes = &planes, .crtcs = &screens };

	was = (struct drm_crtc_state){ .crtc = &screen, .active = !is_on, .enable = !is_on };
	now = (struct drm_crtc_state){ .crtc = &screen, .active = is_on, .enable = is_on, .active_changed = 1 };
	plane.state = from;
	say("checked %d", drm_atomic_helper_check_planes(&drm, &update));
	plane.state = to;
	screen.state = &now;
	drm_atomic_helper_commit_modeset_disables(&drm, &update);
	drm_atomic_helper_commit_planes(&drm, &update, 0);
	drm_atomic_helper_commit_modeset_enables(&drm, &update);
}

static void run(void)
{
	static struct drm_framebuffer picture;
	static struct drm_plane_state off = { .plane = &plane, .crtc_x = -1 };
	static struct drm_plane_state on = { .plane = &plane, .crtc_x = 7, .crtc = &screen, .fb = &picture };
	struct pci_dev *bridge = pci_get_class(PCI_CLASS_BRIDGE_HOST << 8, NULL);

	drm.dev = &bridge->dev;
	drm.pdev = bridge;
	say("on %s", pci_name(drm.pdev));
	drm.mode_config.num_total_plane = drm.mode_config.num_crtc = 1;
	drm_modeset_lock_init(&plane.mutex);
	drm_modeset_lock(&plane.mutex, NULL);
	change(&off, &on, true);
	change(&on, &off, false);
	drm_modeset_unlock(&plane.mutex);
	pci_dev_put(bridge);
}
EXAMPLE(run);
