#include <media/v4l2-device.h>
#include <media/v4l2-fh.h>
#include <media/v4l2-ioctl.h>
#include "example.h"

static int level;

static int describe(struct file *file, void *priv, struct v4l2_capability *capability)
{
	struct v4l2_fh *handle = priv;

	say("handle of %s", handle->vdev->name);
	return 0;
}

static int query(struct file *file, void *fh, struct v4l2_queryctrl *control)
{
	if (control->id != V4L2_CID_HUE)
		return -EINVAL;
	*control = (struct v4l2_queryctrl){ V4L2_CID_HUE, V4L2_CTRL_TYPE_INTEGER, "Hue", INT_MIN, 9, 3, -6 };
	return 0;
}

static int get(struct file *file, void *fh, struct v4l2_control *control)
{
	control->value = level;
	return control->id == V4L2_CID_HUE ? 0 : -EINVAL;
}

static int set(struct file *file, void *fh, struct v4l2_control *control)
{
	if (control->id != V4L2_CID_HUE)
		return -EINVAL;
	level = control->value = min(control->value, 9);
	return fh ? 0 : -ENODEV;
}

static const struct v4l2_ioctl_ops ioctls = {
	.vidioc_querycap = describe,
	.vidioc_queryctrl = query,
	.vidioc_g_ctrl = get,
	.vidioc_s_ctrl = set,
};
static const struct v4l2_file_operations ops = {
	.open = v4l2_fh_open, .release = v4l2_fh_release, .unlocked_ioctl = video_ioctl2,
};
static struct v4l2_device owner = { .name = "camera" };
static struct video_device camera = {
	.name = "camera", .fops = &ops, .ioctl_ops = &ioctls, .v4l2_dev = &owner,
	.release = video_device_release_empty, .device_caps = V4L2_CAP_VIDEO_CAPTURE,
};

static void use_control(struct file *file, u32 id)
{
	struct v4l2_queryctrl about = { id };
	struct v4l2_control control = { id, 20 };

	say("query %ld", call_ioctl(file, VIDIOC_QUERYCTRL, &about, sizeof(about)));
	say("%s: %d to %d by %d, %d", about.name, about.minimum, about.maximum, about.step, about.default_value);
	say("set %ld", call_ioctl(file, VIDIOC_S_CTRL, &control, sizeof(control)));
	say("as %d", control.value);
	control.value = 0;
	say("get %ld", call_ioctl(file, VIDIOC_G_CTRL, &control, sizeof(control)));
	say("is %d", control.value);
}

static void run(void)
{
	struct v4l2_capability capability = { };
	struct file *file;

	must(!v4l2_device_register(NULL, &owner) && !video_register_device(&camera, VFL_TYPE_VIDEO, 9), "register");
	file = filp_open("/dev/video9", O_RDWR, 0);
	say("%ld", call_ioctl(file, VIDIOC_QUERYCAP, &capability, sizeof(capability)));
	use_control(file, V4L2_CID_HUE);
	use_control(file, V4L2_CID_GAIN);
	fput(file);
	video_unregister_device(&camera);
}
EXAMPLE(run);
