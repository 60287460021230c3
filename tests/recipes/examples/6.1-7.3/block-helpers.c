#include <linux/blkdev.h>
#include "example.h"

static void submit(struct bio *bio)
{
	bio_endio(bio);
}

static const struct block_device_operations ops = { .submit_bio = submit };

static void show(void)
{
	shell("cd /sys/block/helped; cat alignment_offset queue/stable_writes queue/write_cache");
}

static void run(void)
{
	struct gendisk *disk = blk_alloc_disk(NUMA_NO_NODE);
	struct request_queue *q = disk->queue;

	disk->fops = &ops;
	strscpy(disk->disk_name, "helped", sizeof(disk->disk_name));
	blk_queue_physical_block_size(q, 4096);
	blk_queue_alignment_offset(q, 4096 + 512);
	blk_queue_flag_set(QUEUE_FLAG_STABLE_WRITES, q);
	blk_queue_flag_set(QUEUE_FLAG_WC, q);
	blk_queue_flag_set(QUEUE_FLAG_IO_STAT, q);
	must(!add_disk(disk), "add");
	show();
	say("cache %d, counted %d", test_bit(QUEUE_FLAG_WC, &q->queue_flags), !!blk_queue_io_stat(q));
	blk_queue_flag_clear(QUEUE_FLAG_STABLE_WRITES, q);
	blk_queue_flag_clear(QUEUE_FLAG_WC, q);
	blk_queue_flag_clear(QUEUE_FLAG_IO_STAT, q);
	show();
	say("counted %d, changed %d", !!blk_queue_io_stat(q), bdev_check_media_change(disk->part0));
	del_gendisk(disk);
	put_disk(disk);
}
EXAMPLE(run);
