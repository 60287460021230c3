#include <linux/version.h>
#include <linux/virtio_config.h>
#include "example.h"

static void on_input(struct virtqueue *queue)
{
}

static void describe(const char *name, vq_callback_t *callback, bool has_context)
{
	say("%s: callback %d, context %d", name, callback == on_input, has_context);
}

/* This stands for the kernel's transport, so it is written for both kernels. */
#if LINUX_VERSION_CODE < KERNEL_VERSION(6, 11, 0)
static int find(struct virtio_device *device, unsigned int count, struct virtqueue *queues[],
		vq_callback_t *callbacks[], const char *const names[], const bool *contexts,
		struct irq_affinity *affinity)
{
	for (int at = 0; at < count; at++)
		describe(names[at], callbacks[at], contexts && contexts[at]);
	return count ? 0 : -ENOENT;
}
#else
static int find(struct virtio_device *device, unsigned int count, struct virtqueue *queues[],
		struct virtqueue_info all[], struct irq_affinity *affinity)
{
	for (int at = 0; at < count; at++)
		describe(all[at].name, all[at].callback, all[at].ctx);
	return count ? 0 : -ENOENT;
}
#endif

static const struct virtio_config_ops transport = { .find_vqs = find };

static void run(void)
{
	static struct virtio_device device = { .config = &transport };
	vq_callback_t *callbacks[] = { on_input, NULL, NULL };
	const char *const names[] = { "input", "output", NULL };
	struct virtqueue *queues[3];

	say("%d", virtio_find_vqs(&device, 3, queues, callbacks, names, NULL));
	say("%d", virtio_find_vqs(&device, 0, queues, callbacks, names, NULL));
}
EXAMPLE(run);
