#include <linux/blk-mq.h>
#include <linux/blkdev.h>
#include "example.h"

static void describe(struct request_queue *q)
{
	say("frozen %d, may do I/O %d", q->mq_freeze_depth, !(current->flags & PF_MEMALLOC_NOIO));
}

static void run(void)
{
	struct gendisk *disk = blk_alloc_disk(NULL, NUMA_NO_NODE);

	blk_mq_freeze_queue(disk->queue);
	describe(disk->queue);
	blk_mq_unfreeze_queue(disk->queue);
	describe(disk->queue);
	put_disk(disk);
}
EXAMPLE(run);
