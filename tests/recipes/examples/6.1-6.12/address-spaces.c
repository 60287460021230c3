// unreached: moving a folio, and a page that asks to be kept.
#include "one-file.h"

static loff_t zeroed_end;

static int read_one(struct file *file, struct folio *folio)
{
	return block_read_full_folio(folio, find_block);
}

static int write_one(struct page *page, struct writeback_control *wbc)
{
	return block_write_full_page(page, find_block, wbc);
}

static int begin(struct file *file, struct address_space *mapping, loff_t pos, unsigned int len,
		 struct page **pagep, void **fsdata)
{
	*pagep = NULL;
	if (pos > 16384)
		return block_write_begin(mapping, pos, len, pagep, find_block);
	return cont_write_begin(file, mapping, pos, len, pagep, fsdata, find_block, &zeroed_end);
}

static int end(struct file *file, struct address_space *mapping, loff_t pos, unsigned int len,
	       unsigned int copied, struct page *page, void *fsdata)
{
	say("%u at %lld: locked %d, file %d", copied, pos, PageLocked(page), !!file);
	zeroed_end = max(zeroed_end, pos + copied);
	return generic_write_end(file, mapping, pos, len, copied, page, fsdata);
}

static const struct address_space_operations pages = {
	.dirty_folio = block_dirty_folio,
	.invalidate_folio = block_invalidate_folio,
	.read_folio = read_one,
	.writepage = write_one,
	.write_begin = begin,
	.write_end = end,
};

static int sync_file(struct file *file, loff_t start, loff_t end, int datasync)
{
	struct page *page = alloc_page(GFP_KERNEL);

	lock_page(page);
	page_endio(page, false, 0);
	say("read: locked %d, good %d", PageLocked(page), PageUptodate(page));
	lock_page(page);
	page_endio(page, false, -EIO);
	say("failed: locked %d, good %d", PageLocked(page), PageUptodate(page));
	__free_page(page);
	return file_write_and_wait_range(file, start, end);
}
EXAMPLE(write_and_show);
