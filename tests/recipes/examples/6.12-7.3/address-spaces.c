// unreached: moving a folio.
#include <linux/filelock.h>
#include "one-file.h"

static int read_one(struct file *file, struct folio *folio)
{
	return block_read_full_folio(folio, find_block);
}

static int write_one(struct folio *folio, struct writeback_control *wbc, void *data)
{
	return __block_write_full_folio(data, folio, find_block, wbc);
}

static int write_all(struct address_space *mapping, struct writeback_control *wbc)
{
	return write_cache_pages(mapping, wbc, write_one, mapping->host);
}

static int begin(struct file *file, struct address_space *mapping, loff_t pos, unsigned int len,
		 struct folio **foliop, void **fsdata)
{
	say("%u at %lld: file %d", len, pos, file && file->f_mapping == mapping);
	return block_write_begin(mapping, pos, len, foliop, find_block);
}

static int end(struct file *file, struct address_space *mapping, loff_t pos, unsigned int len,
	       unsigned int copied, struct folio *folio, void *fsdata)
{
	return generic_write_end(file, mapping, pos, len, copied, folio, fsdata);
}

static const struct address_space_operations pages = {
	.dirty_folio = block_dirty_folio,
	.invalidate_folio = block_invalidate_folio,
	.read_folio = read_one,
	.writepages = write_all,
	.write_begin = begin,
	.write_end = end,
};

static int sync_file(struct file *file, loff_t start, loff_t end, int datasync)
{
	struct inode *inode = file_inode(file);
	struct buffer_head *head = sb_bread(inode->i_sb, 0);

	mark_buffer_dirty_inode(head, inode);
	say("synced %d", generic_file_fsync(file, start, end, datasync));
	say("dirty %d", buffer_dirty(head));
	mark_buffer_dirty_inode(head, inode);
	say("synced %d", __generic_file_fsync(file, start, end, datasync));
	say("dirty %d", buffer_dirty(head));
	mark_buffer_dirty_inode(head, inode);
	say("synced %d", sync_mapping_buffers(inode->i_mapping));
	say("dirty %d", buffer_dirty(head));
	invalidate_inode_buffers(inode);
	brelse(head);
	inode_lock(inode);
	say("extended with no file %d", generic_cont_expand_simple(inode, 5000));
	inode_unlock(inode);
	/* There is no lease to give up, which only a file that can have one finds out. */
	say("lease %d", vfs_setlease(file, F_UNLCK, NULL, (void **)&file));
	return 0;
}
EXAMPLE(write_and_show);
