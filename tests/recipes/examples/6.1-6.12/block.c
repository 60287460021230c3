#include <linux/blk-mq.h>
#include <linux/blkdev.h>
#include "example.h"

static blk_status_t queue_request(struct blk_mq_hw_ctx *context, const struct blk_mq_queue_data *data)
{
	return BLK_STS_IOERR;
}

static int open_disk(struct block_device *device, fmode_t mode)
{
	say("opened %s", (char *)device->bd_disk->private_data);
	return 0;
}

static const struct blk_mq_ops queue_ops = { .queue_rq = queue_request };
static struct blk_mq_tag_set set = { .ops = &queue_ops, .nr_hw_queues = 1, .queue_depth = 2 };

static const struct block_device_operations disk_ops = {
	.open = open_disk,
};

static void describe(struct request_queue *q)
{
	struct queue_limits *own = &q->limits;

	say("blocks %u %u, io %u %u, sectors %u, segments %u of %u, discard %u by %u",
	    own->logical_block_size, own->physical_block_size, own->io_min, own->io_opt,
	    own->max_hw_sectors, own->max_segments, own->max_segment_size,
	    own->max_discard_sectors, own->discard_granularity);
}

static void set_smallest_limits(struct request_queue *q)
{
	blk_queue_physical_block_size(q, 0);
	blk_queue_io_min(q, 0);
	blk_queue_max_hw_sectors(q, 1);
	blk_queue_max_segments(q, 0);
	blk_queue_max_segment_size(q, 1);
	describe(q);
	blk_queue_max_hw_sectors(q, 0);
	blk_queue_max_segment_size(q, 0);
	describe(q);
}

static void set_usual_limits(struct request_queue *q)
{
	q->limits.discard_granularity = 65536;
	blk_queue_logical_block_size(q, 4096);
	blk_queue_physical_block_size(q, 8192);
	blk_queue_io_min(q, 16384);
	blk_queue_io_opt(q, 32768);
	blk_queue_max_hw_sectors(q, 1001);
	blk_queue_max_segments(q, 65535);
	blk_queue_max_segment_size(q, UINT_MAX);
	blk_queue_max_discard_sectors(q, 1024);
	describe(q);
}

static void run(void)
{
	struct gendisk *disk, *plain = blk_alloc_disk(NUMA_NO_NODE);
	struct request_queue *q;

	if (!must(plain && !blk_mq_alloc_tag_set(&set), "allocate"))
		return;
	set_smallest_limits(plain->queue);
	blk_queue_flag_set(QUEUE_FLAG_NOWAIT, plain->queue);
	say("nowait %d", bdev_nowait(plain->part0));
	blk_queue_flag_clear(QUEUE_FLAG_NOWAIT, plain->queue);
	say("nowait %d", bdev_nowait(plain->part0));
	put_disk(plain);

	q = blk_mq_init_queue(&set);
	say("bare queue %d, data %d", PTR_ERR_OR_ZERO(q), !!q->queuedata);
	blk_mq_destroy_queue(q);

	disk = blk_mq_alloc_disk(&set, "data");
	q = disk->queue;
	set_usual_limits(q);
	disk->fops = &disk_ops;
	disk->private_data = q->queuedata;
	strcpy(disk->disk_name, "example");
	blk_queue_write_cache(q, true, true);
	blk_queue_flag_clear(QUEUE_FLAG_NONROT, q);
	blk_queue_flag_set(QUEUE_FLAG_ADD_RANDOM, q);
	must(!add_disk(disk), "add a disk");
	shell("true </dev/example; cd /sys/block/example/queue; cat write_cache fua rotational add_random");
	blk_queue_write_cache(q, false, false);
	blk_queue_flag_set(QUEUE_FLAG_NONROT, q);
	blk_queue_flag_clear(QUEUE_FLAG_ADD_RANDOM, q);
	shell("cd /sys/block/example/queue; cat write_cache fua rotational add_random");
	del_gendisk(disk);
	put_disk(disk);
	blk_mq_free_tag_set(&set);
}
EXAMPLE(run);
