// unreached: the refusal of a trial interval, which the old kernel cannot ask for.
#include <media/v4l2-async.h>
#include <media/v4l2-device.h>
#include <media/v4l2-subdev.h>
#include "example.h"

static int start_state(struct v4l2_subdev *sd, struct v4l2_subdev_state *state)
{
	say("state of %s", sd->name);
	return 0;
}

static int get_interval(struct v4l2_subdev *sd, struct v4l2_subdev_frame_interval *own)
{
	own->interval.denominator = 30;
	return 0;
}

static int set_interval(struct v4l2_subdev *sd, struct v4l2_subdev_frame_interval *own)
{
	say("interval %u", own->interval.denominator);
	return -ERANGE;
}

static const struct v4l2_subdev_pad_ops pad_ops = {
	.init_cfg = start_state,
};

static const struct v4l2_subdev_video_ops video_ops = {
	.g_frame_interval = get_interval,
	.s_frame_interval = set_interval,
};

static const struct v4l2_subdev_ops ops = { .pad = &pad_ops, .video = &video_ops };
static struct v4l2_device device = { .name = "example" };
static struct v4l2_subdev sensor;

static void use_node(void)
{
	struct file *node = filp_open("/dev/v4l-subdev0", O_RDWR, 0);
	struct v4l2_subdev_frame_interval own = { };

	if (!must(!IS_ERR(node), "open the node"))
		return;
	say("get %ld", call_ioctl(node, VIDIOC_SUBDEV_G_FRAME_INTERVAL, &own, sizeof(own)));
	say("set %ld", call_ioctl(node, VIDIOC_SUBDEV_S_FRAME_INTERVAL, &own, sizeof(own)));
	fput(node);
}

static void use_notifiers(void)
{
	static struct v4l2_async_notifier of_device, of_sensor;

	v4l2_async_nf_init(&of_device);
	v4l2_async_nf_init(&of_sensor);
	say("%d", v4l2_async_nf_register(&device, &of_device));
	say("%d", v4l2_async_subdev_nf_register(&sensor, &of_sensor));
	say("owners %d %d", of_device.v4l2_dev == &device, of_sensor.sd == &sensor);
	v4l2_async_nf_unregister(&of_sensor);
	v4l2_async_nf_unregister(&of_device);
}

static void run(void)
{
	static struct media_pad pad = { .flags = MEDIA_PAD_FL_SOURCE };
	struct v4l2_subdev_pad_config trial = { };

	trial.try_fmt.width = 1;
	trial.try_crop.width = 2;
	trial.try_compose.width = 3;
	say("widths %u %u %u", trial.try_fmt.width, trial.try_crop.width, trial.try_compose.width);
	v4l2_subdev_init(&sensor, &ops);
	strcpy(sensor.name, "sensor");
	sensor.flags = V4L2_SUBDEV_FL_HAS_DEVNODE;
	media_entity_pads_init(&sensor.entity, 1, &pad);
	if (!must(!v4l2_device_register(NULL, &device) && !v4l2_device_register_subdev(&device, &sensor) &&
		  !v4l2_device_register_subdev_nodes(&device), "register"))
		return;
	use_node();
	use_notifiers();
	v4l2_device_unregister(&device);
}
EXAMPLE(run);
