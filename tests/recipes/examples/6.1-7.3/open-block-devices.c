#include <linux/blkdev.h>
#include "example.h"

MODULE_SOFTDEP("pre: brd");

static void resize(fmode_t mode)
{
	struct block_device *device = blkdev_get_by_path("/dev/ram2", mode, said);

	if (!must(!IS_ERR(device), "open"))
		return;
	say("%d", set_blocksize(device, 1024));
	say("%d", set_blocksize(device, 1000));
	say("blocks of %u", block_size(device));
	blkdev_put(device, mode);
}

static void run(void)
{
	resize(FMODE_READ);
	resize(FMODE_READ | FMODE_EXCL);
	resize(FMODE_READ);
}
EXAMPLE(run);
