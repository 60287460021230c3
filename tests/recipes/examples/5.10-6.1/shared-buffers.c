// unreached: a failure, which makes the kernel warn, and a graphics object's mapping.
#include <drm/drm_gem.h>
#include <linux/dma-buf.h>
#include "example.h"

static char contents[] = "shared";

static void *map(struct dma_buf *buffer)
{
	return contents;
}

static void unmap(struct dma_buf *buffer, void *address)
{
	say("unmapped %s", (char *)address);
}

static void *map_object(struct drm_gem_object *object)
{
	return contents;
}

static void unmap_object(struct drm_gem_object *object, void *address)
{
	say("unmapped %s", (char *)address);
}

const struct drm_gem_object_funcs object_operations = { .vmap = map_object, .vunmap = unmap_object };

static struct sg_table *for_device(struct dma_buf_attachment *user, enum dma_data_direction way)
{
	return NULL;
}

static void from_device(struct dma_buf_attachment *user, struct sg_table *parts, enum dma_data_direction way)
{
}

static void release(struct dma_buf *buffer)
{
}

static const struct dma_buf_ops operations = {
	.map_dma_buf = for_device,
	.unmap_dma_buf = from_device,
	.release = release,
	.vmap = map,
	.vunmap = unmap,
};

static void run(void)
{
	struct dma_buf_export_info about = { .exp_name = "example", .ops = &operations, .size = 4096, .priv = contents };
	struct dma_buf *buffer = dma_buf_export(&about);
	char *address = dma_buf_vmap(buffer);

	say("%s", address);
	dma_buf_vunmap(buffer, address);
	dma_buf_put(buffer);
}
EXAMPLE(run);
