#include <linux/blkdev.h>
#include <linux/buffer_head.h>
#include "example.h"

MODULE_SOFTDEP("pre: brd");

static void run(void)
{
	struct block_device *disk = blkdev_get_by_path("/dev/ram5", FMODE_READ | FMODE_WRITE, NULL);
	struct buffer_head *heads[] = { __getblk(disk, 0, 4096), __getblk(disk, 1, 4096) };

	lock_buffer(heads[1]);
	ll_rw_block(REQ_OP_READ, 0, 2, heads);
	unlock_buffer(heads[1]);
	wait_on_buffer(heads[0]);
	say("read %d %d", buffer_uptodate(heads[0]), buffer_uptodate(heads[1]));
	strcpy(heads[0]->b_data, "written");
	mark_buffer_dirty(heads[0]);
	ll_rw_block(REQ_OP_WRITE, 0, 2, heads);
	wait_on_buffer(heads[0]);
	say("dirty %d, users %d", buffer_dirty(heads[0]), atomic_read(&heads[0]->b_count));
	shell("dd if=/dev/ram5 iflag=direct bs=4096 count=1 status=none | hexdump -C");
	brelse(heads[0]);
	brelse(heads[1]);
	blkdev_put(disk, FMODE_READ | FMODE_WRITE);
}
EXAMPLE(run);
