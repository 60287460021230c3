/* A queue that one function freezes and another thaws needs the recipe's second way. */
#include <linux/blk-mq.h>
#include <linux/blkdev.h>
#include "example.h"

static void thaw(struct request_queue *q)
{
	say("frozen %d, may do I/O %d", q->mq_freeze_depth, !(current->flags & PF_MEMALLOC_NOIO));
	blk_mq_unfreeze_queue(q);
}

static void run(void)
{
	struct gendisk *disk = blk_alloc_disk(NUMA_NO_NODE);

	blk_mq_freeze_queue(disk->queue);
	thaw(disk->queue);
	say("frozen %d", disk->queue->mq_freeze_depth);
	put_disk(disk);
}
EXAMPLE(run);
