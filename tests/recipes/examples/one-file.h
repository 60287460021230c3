/*
 * A file system on a RAM disk, whose root is its only file. It builds unchanged on each kernel.
 *
 * The example defines `pages` and `sync_file`.
 */
#include <linux/buffer_head.h>
#include <linux/fs_context.h>
#include <linux/mpage.h>
#include <linux/pagemap.h>
#include <linux/writeback.h>
#include "example.h"

MODULE_SOFTDEP("pre: brd");

static const struct address_space_operations pages;
static int sync_file(struct file *file, loff_t start, loff_t end, int datasync);

/* The first block of the disk is left to the example. */
static int find_block(struct inode *inode, sector_t block, struct buffer_head *head, int create)
{
	if (block > 15)
		return -ENOSPC;
	map_bh(head, inode->i_sb, block + 1);
	return 0;
}

static struct file_operations contents = {
	.llseek = generic_file_llseek,
	.read_iter = generic_file_read_iter,
	.write_iter = generic_file_write_iter,
	.fsync = sync_file,
};

static int fill(struct super_block *sb, struct fs_context *context)
{
	struct inode *inode = new_inode(sb);

	sb_set_blocksize(sb, 1024);
	inode->i_blkbits = 10;
	inode->i_ino = 1;
	inode->i_mode = S_IFREG | 0600;
	inode->i_fop = &contents;
	inode->i_mapping->a_ops = &pages;
	insert_inode_hash(inode);
	sb->s_root = d_make_root(inode);
	return 0;
}

static int get_root(struct fs_context *context)
{
	return get_tree_bdev(context, fill);
}

static int start_context(struct fs_context *context)
{
	static const struct fs_context_operations operations = { .get_tree = get_root };

	context->ops = &operations;
	return 0;
}

static struct file_system_type one_file = {
	.name = "onefile",
	.init_fs_context = start_context,
	.kill_sb = kill_block_super,
	.fs_flags = FS_REQUIRES_DEV,
};

/* Writes past the end, across a page and beyond the disk, and shows what reached the disk. */
static void write_and_show(void)
{
	must(!register_filesystem(&one_file), "register");
	shell("cd /tmp; touch one; mount -t onefile /dev/ram3 one;"
	      "put() { printf $2 | dd of=one bs=9 seek=$1 conv=notrunc$3 status=none || echo refused; };"
	      "put 0 first; put 455 across-it ,fsync; put 600 last; put 2000 beyond; stat -c %s one;"
	      "umount one; hexdump -C -n 8192 /dev/ram3");
	unregister_filesystem(&one_file);
}
