#include <linux/backing-dev.h>
#include <linux/bio.h>
#include <linux/blkdev.h>
#include "example.h"

MODULE_SOFTDEP("pre: brd");

static void run(void)
{
	struct block_device *device = blkdev_get_by_path("/dev/ram1", FMODE_READ, NULL);
	struct request_queue *q = bdev_get_queue(device);
	struct bio *bio = bio_alloc(GFP_KERNEL, 1), *clone;
	struct gendisk *disk = device->bd_disk;
	unsigned long start = jiffies;
	char name[BDEVNAME_SIZE];

	mutex_lock(&device->bd_mutex);
	say("%s, whole %d", bdevname(device, name), device->bd_contains == device);
	mutex_unlock(&device->bd_mutex);
	bio_set_dev(bio, device);
	bio->bi_opf = REQ_OP_WRITE;
	bio->bi_iter.bi_sector = 9;
	clone = bio_clone_fast(bio, GFP_KERNEL, &fs_bio_set);
	say("%s: %u at %llu", bio_devname(clone, name), bio_op(clone), clone->bi_iter.bi_sector);
	bio_put(clone);
	bio_put(bio);
	say("discards %d", blk_queue_discard(q));
	if (disk->flags & GENHD_FL_UP)
		say("up");
	say("no scan %d", !!(disk->flags & GENHD_FL_NO_PART_SCAN));
	set_capacity(disk, 64);
	revalidate_disk_size(disk, false);
	shell("blockdev --getsize64 /dev/ram1");
	congestion_wait(BLK_RW_ASYNC, 3);
	say("waited %d", jiffies - start >= 3);
	blkdev_put(device, FMODE_READ);
}
EXAMPLE(run);
