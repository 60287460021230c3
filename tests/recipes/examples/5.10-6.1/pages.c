#include <linux/buffer_head.h>
#include <linux/mpage.h>
#include <linux/pagemap.h>
#include "example.h"

static int find_hole(struct inode *inode, sector_t block, struct buffer_head *head, int create)
{
	say("block %llu", (u64)block);
	return 0;
}

static int read_one(struct file *file, struct page *page)
{
	if (page->index == 0)
		return mpage_readpage(page, find_hole);
	if (page->index == 1)
		return block_read_full_page(page, find_hole);
	unlock_page(page);
	return -ENOLINK;
}

static const struct address_space_operations ops = {
	.readpage = read_one,
};

static void run(void)
{
	struct dentry *folder = scratch_folder();
	struct inode *inode = d_inode(folder);
	int index;

	inode->i_mapping->a_ops = &ops;
	inode->i_size = 3 * PAGE_SIZE;
	for (index = 0; index < 3; index++) {
		struct page *page = read_mapping_page(inode->i_mapping, index, NULL);

		say("page %d: %d", index, PTR_ERR_OR_ZERO(page));
		if (!IS_ERR(page))
			put_page(page);
	}
	debugfs_remove(folder);
}
EXAMPLE(run);
