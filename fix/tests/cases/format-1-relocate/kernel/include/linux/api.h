struct v4l2_subdev_pad_ops { int id; [-int (*init_cfg)(void);-] };
struct v4l2_subdev_internal_ops { int id; {+int (*init_state)(void);+} };
struct v4l2_subdev { const struct v4l2_subdev_internal_ops *internal_ops; };
void v4l2_subdev_init(struct v4l2_subdev *sd, int flags);
