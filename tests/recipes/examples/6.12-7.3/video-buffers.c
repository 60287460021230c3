#include <media/videobuf2-v4l2.h>
#include <media/videobuf2-vmalloc.h>
#include "example.h"

static struct camera {
	struct vb2_queue queue;
	struct mutex lock;
	struct delayed_work frame;
	struct vb2_buffer *buffer;
} camera;

static int set_up(struct vb2_queue *q, unsigned int *count, unsigned int *planes,
		  unsigned int sizes[], struct device *devices[])
{
	*planes = 1;
	sizes[0] = PAGE_SIZE;
	return 0;
}

/* It gets the lock only while the reader waits. */
static void fill(struct work_struct *work)
{
	mutex_lock(&camera.lock);
	vb2_buffer_done(camera.buffer, VB2_BUF_STATE_DONE);
	mutex_unlock(&camera.lock);
}

static void take(struct vb2_buffer *buffer)
{
	camera.buffer = buffer;
	schedule_delayed_work(&camera.frame, 1);
}

static void before_waiting(struct vb2_queue *q)
{
	struct camera *own = vb2_get_drv_priv(q);

	mutex_unlock(&own->lock);
}

static void after_waiting(struct vb2_queue *q)
{
	struct camera *own = vb2_get_drv_priv(q);

	mutex_lock(&own->lock);
}

static const struct vb2_ops ops = {
	.queue_setup = set_up,
	.buf_queue = take,
	.wait_prepare = before_waiting,
	.wait_finish = after_waiting,
};

static void run(void)
{
	struct v4l2_requestbuffers request = { 1, V4L2_BUF_TYPE_VIDEO_CAPTURE, V4L2_MEMORY_MMAP };
	struct v4l2_buffer buffer = { .type = request.type, .memory = request.memory };
	struct camera *own = &camera;
	struct vb2_queue *q = &own->queue;

	mutex_init(&own->lock);
	INIT_DELAYED_WORK(&own->frame, fill);
	q->type = request.type;
	q->io_modes = VB2_MMAP;
	q->timestamp_flags = V4L2_BUF_FLAG_TIMESTAMP_MONOTONIC;
	q->ops = &ops;
	q->mem_ops = &vb2_vmalloc_memops;
	q->drv_priv = own;
	q->lock = &own->lock;
	if (!must(!vb2_queue_init(q) && !vb2_reqbufs(q, &request), "get buffers"))
		return;
	mutex_lock(&own->lock);
	must(!vb2_qbuf(q, NULL, &buffer) && !vb2_streamon(q, q->type), "start");
	say("waited: %d", vb2_dqbuf(q, &buffer, false));
	say("locked again: %d", mutex_is_locked(&own->lock));
	vb2_queue_release(q);
	mutex_unlock(&own->lock);
	flush_delayed_work(&own->frame);
}
EXAMPLE(run);
