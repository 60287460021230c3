#include <media/videobuf2-v4l2.h>
#include <media/videobuf2-vmalloc.h>
#include "example.h"

static int set_up(struct vb2_queue *q, unsigned int *count, unsigned int *planes,
		  unsigned int sizes[], struct device *devices[])
{
	say("before: %u", q->num_buffers);
	*planes = 1;
	sizes[0] = PAGE_SIZE;
	return 0;
}

static void take(struct vb2_buffer *buffer)
{
}

static DEFINE_MUTEX(lock);
static const struct vb2_ops ops = { .queue_setup = set_up, .buf_queue = take };

static struct vb2_queue queue = {
	.type = V4L2_BUF_TYPE_VIDEO_CAPTURE,
	.io_modes = VB2_MMAP,
	.timestamp_flags = V4L2_BUF_FLAG_TIMESTAMP_MONOTONIC,
	.ops = &ops,
	.mem_ops = &vb2_vmalloc_memops,
	.lock = &lock,
};

static void run(void)
{
	struct v4l2_requestbuffers request = { 3, V4L2_BUF_TYPE_VIDEO_CAPTURE, V4L2_MEMORY_MMAP };

	if (!must(!vb2_queue_init(&queue) && !vb2_reqbufs(&queue, &request), "get buffers"))
		return;
	say("after: %u", queue.num_buffers);
	vb2_queue_release(&queue);
	say("released: %u", queue.num_buffers);
}
EXAMPLE(run);
