#include <drm/drm_connector.h>
#include <drm/drm_device.h>
#include <drm/drm_edid.h>
#include "example.h"

static int read_block(void *context, u8 *block, unsigned int number, size_t size)
{
	u8 sum = 0;
	int at;

	if (!context)
		return -EIO;
	memset(block, 0, size);
	memset(block + 1, 0xff, 6);
	block[8] = *(u8 *)context;
	block[18] = 1;
	for (at = 0; at < size; at++)
		sum += block[at];
	block[size - 1] = -sum;
	return 0;
}

static void run(void)
{
	static struct drm_device device;
	static struct drm_connector connector = { .dev = &device, .name = "example" };
	u8 maker = 0x42;
	struct edid *edid = drm_do_get_edid(&connector, read_block, &maker);

	if (must(edid, "read"))
		say("maker %x, extensions %d", edid->mfg_id[0], edid->extensions);
	kfree(edid);
	say("unreadable: %d", !drm_do_get_edid(&connector, read_block, NULL));
}
EXAMPLE(run);
