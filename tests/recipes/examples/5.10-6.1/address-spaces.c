// unreached: moving a folio, and a page that asks to be kept.
#include "one-file.h"

static int read_one(struct file *file, struct page *page)
{
	return block_read_full_page(page, find_block);
}

static int write_one(struct page *page, struct writeback_control *wbc)
{
	return block_write_full_page(page, find_block, wbc);
}

static int begin(struct file *file, struct address_space *mapping, loff_t pos, unsigned int len,
		 unsigned int flags, struct page **pagep, void **fsdata)
{
	return block_write_begin(mapping, pos, len, flags, pagep, find_block);
}

static const struct address_space_operations pages = {
	.readpage = read_one,
	.writepage = write_one,
	.write_begin = begin,
	.write_end = generic_write_end,
};

static int dirty(struct page *page)
{
	say("dirty: locked %d", PageLocked(page));
	return 0;
}

static void invalidate(struct page *page, unsigned int offset, unsigned int length)
{
	say("invalid from %u for %u", offset, length);
	ClearPagePrivate(page);
}

static const struct address_space_operations own_pages = {
	.set_page_dirty = dirty,
	.invalidatepage = invalidate,
};

static void touch_page(struct address_space *mapping, bool is_private)
{
	struct page *page = find_or_create_page(mapping, 0, GFP_KERNEL);

	say("newly dirty %d", set_page_dirty(page));
	if (is_private)
		SetPagePrivate(page);
	unlock_page(page);
	put_page(page);
}

static int sync_file(struct file *file, loff_t start, loff_t end, int datasync)
{
	struct dentry *folder = scratch_folder();
	struct address_space *mapping = d_inode(folder)->i_mapping;

	touch_page(file->f_mapping, false);
	mapping->a_ops = &own_pages;
	touch_page(mapping, true);
	truncate_inode_pages(mapping, 100);
	debugfs_remove(folder);
	return file_write_and_wait_range(file, start, end);
}
EXAMPLE(write_and_show);
