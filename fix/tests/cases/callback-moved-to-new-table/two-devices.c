// refused: has no table of
#include <linux/api.h>
static int start(void) { return 0; }
struct v4l2_subdev_pad_ops pads = { .init_cfg = start }; //!
void probe(struct v4l2_subdev *front, struct v4l2_subdev *back)
{
	v4l2_subdev_init(front, 0);
	v4l2_subdev_init(back, 0);
}
