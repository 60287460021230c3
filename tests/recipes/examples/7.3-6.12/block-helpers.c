#include <linux/blk-mq.h>
#include "example.h"

MODULE_SOFTDEP("pre: loop");

static void run(void)
{
	struct file *disk = bdev_file_open_by_path("/dev/loop0", BLK_OPEN_READ, NULL, NULL);
	struct request_queue *queue = bdev_get_queue(file_bdev(disk));
	unsigned int flags;

	flags = blk_mq_freeze_queue(queue);
	say("frozen %d, no I/O %d", queue->mq_freeze_depth, !!(current->flags & PF_MEMALLOC_NOIO));
	blk_mq_unfreeze_queue(queue, flags);
	say("frozen %d, no I/O %d", queue->mq_freeze_depth, !!(current->flags & PF_MEMALLOC_NOIO));
	fput(disk);
}
EXAMPLE(run);
