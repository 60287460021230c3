#include <linux/blkdev.h>
#include "example.h"

MODULE_SOFTDEP("pre: brd");

static void run(void)
{
	static int holder, rival;
	struct block_device *disk = blkdev_get_by_path("/dev/ram1", FMODE_READ | FMODE_EXCL, &holder);
	struct block_device *again;

	if (!must(!IS_ERR(disk), "open"))
		return;
	say("size %lld", i_size_read(disk->bd_inode));
	say("host %d", disk->bd_inode->i_mapping->host == disk->bd_inode);
	say("missing %ld", PTR_ERR(blkdev_get_by_path("/dev/none", FMODE_READ, NULL)));
	say("taken %ld", PTR_ERR(blkdev_get_by_dev(disk->bd_dev, FMODE_READ | FMODE_EXCL, &rival)));
	again = blkdev_get_by_dev(disk->bd_dev, FMODE_READ, &rival);
	say("shared %d, openers %d", again == disk, atomic_read(&disk->bd_openers));
	blkdev_put(disk, FMODE_READ | FMODE_EXCL);
	say("openers %d", atomic_read(&disk->bd_openers));
	disk = blkdev_get_by_dev(again->bd_dev, FMODE_READ | FMODE_EXCL, &rival);
	say("free again %d", disk == again);
	blkdev_put(again, FMODE_READ);
	blkdev_put(disk, FMODE_READ | FMODE_EXCL);
	say("openers %d", atomic_read(&disk->bd_openers));
}
EXAMPLE(run);
