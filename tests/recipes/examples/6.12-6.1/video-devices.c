#include <linux/version.h>
#include <media/v4l2-subdev.h>
#include "example.h"

static struct v4l2_fract in_use = { 1, 30 };

static int get_interval(struct v4l2_subdev *sd, struct v4l2_subdev_state *state,
			struct v4l2_subdev_frame_interval *asked)
{
	if (asked->which != V4L2_SUBDEV_FORMAT_ACTIVE)
		return -EINVAL;
	asked->interval = in_use;
	return 0;
}

static int set_interval(struct v4l2_subdev *sd, struct v4l2_subdev_state *state,
			struct v4l2_subdev_frame_interval *asked)
{
	if (asked->which == V4L2_SUBDEV_FORMAT_ACTIVE)
		in_use = asked->interval;
	return 0;
}

static int stream(struct v4l2_subdev *sd, int on)
{
	return 0;
}

static const struct v4l2_subdev_video_ops video = { .s_stream = stream };
static const struct v4l2_subdev_pad_ops pad = {
	.get_frame_interval = get_interval,
	.set_frame_interval = set_interval,
};
static const struct v4l2_subdev_ops operations = { .video = &video, .pad = &pad };

/* As each kernel asks for the interval that is in use. */
#if LINUX_VERSION_CODE >= KERNEL_VERSION(6, 8, 0)
#define ask(sd, of_pad, of_video, rate) \
	((rate)->which = V4L2_SUBDEV_FORMAT_ACTIVE, v4l2_subdev_call_state_active(sd, pad, of_pad, rate))
#else
#define ask(sd, of_pad, of_video, rate) v4l2_subdev_call(sd, video, of_video, rate)
#endif

static void run(void)
{
	static struct media_pad pads[] = { { .flags = MEDIA_PAD_FL_SINK }, { .flags = MEDIA_PAD_FL_SOURCE } };
	static struct v4l2_subdev sd;
	struct v4l2_subdev_frame_interval rate = { };
	struct v4l2_subdev_state *state;

	v4l2_subdev_init(&sd, &operations);
	must(!media_entity_pads_init(&sd.entity, 2, pads) && !v4l2_subdev_init_finalize(&sd), "set up");
	state = v4l2_subdev_lock_and_get_active_state(&sd);
	v4l2_subdev_state_get_format(state, 1)->width = 640;
	v4l2_subdev_state_get_crop(state, 1)->width = 320;
	v4l2_subdev_state_get_compose(state, 0)->width = 160;
	say("%u %u %u %u", v4l2_subdev_state_get_format(state, 0)->width,
	    v4l2_subdev_state_get_format(state, 1)->width, v4l2_subdev_state_get_crop(state, 1)->width,
	    v4l2_subdev_state_get_compose(state, 0)->width);
	v4l2_subdev_unlock_state(state);
	ask(&sd, get_frame_interval, g_frame_interval, &rate);
	say("%u a second", rate.interval.denominator);
	rate.interval.denominator = 25;
	ask(&sd, set_frame_interval, s_frame_interval, &rate);
	say("%u a second", in_use.denominator);
	v4l2_subdev_cleanup(&sd);
}
EXAMPLE(run);
