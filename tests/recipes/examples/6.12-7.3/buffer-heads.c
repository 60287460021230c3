#include <linux/blkdev.h>
#include <linux/buffer_head.h>
#include <linux/pagemap.h>
#include "example.h"

MODULE_SOFTDEP("pre: brd");

static void write_now(struct buffer_head *head)
{
	lock_buffer(head);
	get_bh(head);
	head->b_end_io = end_buffer_write_sync;
	submit_bh(REQ_OP_WRITE, head);
	wait_on_buffer(head);
}

static void read_now(struct buffer_head *head)
{
	lock_buffer(head);
	head->b_end_io = end_buffer_read_sync;
	get_bh(head);
	submit_bh(REQ_OP_READ | REQ_META, head);
	wait_on_buffer(head);
}

static void run(void)
{
	struct file *disk = bdev_file_open_by_path("/dev/ram5", BLK_OPEN_READ | BLK_OPEN_WRITE, NULL, NULL);
	struct buffer_head *head = __getblk(file_bdev(disk), 0, 4096);
	int users = atomic_read(&head->b_count);
	struct page *page;

	strcpy(head->b_data, "written");
	write_now(head);
	strcpy(head->b_data, "lost");
	read_now(head);
	say("%s, more users %d", head->b_data, atomic_read(&head->b_count) - users);
	page = grab_cache_page_write_begin(disk->f_mapping, 0);
	say("locked %d, has the buffer %d", PageLocked(page), page_address(page) == head->b_data);
	say("%d", block_write_end(disk, disk->f_mapping, 0, 7, 7, page_folio(page), NULL));
	say("dirty %d", buffer_dirty(head));
	unlock_page(page);
	put_page(page);
	brelse(head);
	fput(disk);
}
EXAMPLE(run);
