// likely
#include <linux/api.h>
struct camera { struct v4l2_subdev sd; };
static int start(void) { return 0; }
struct v4l2_subdev_pad_ops pads = {
	.id = 1,
[-	.init_cfg = start, //!
-]};
{+static const struct v4l2_subdev_internal_ops start_table = {
	.init_state = start,
};

+}void probe(struct camera *camera)
{
	v4l2_subdev_init(&camera->sd, 0);
{+	camera->sd.internal_ops = &start_table;
+}}
