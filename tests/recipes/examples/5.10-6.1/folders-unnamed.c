#include "example.h"

static int open(struct inode *inode, struct file *file)
{
	say("opened with %u links", inode->i_nlink);
	return 0;
}

static const struct file_operations file_ops = { .open = open };

static int make(struct inode *folder, struct dentry *dentry, umode_t mode)
{
	struct inode *inode;

	if (mode & 1)
		return -ENOSPC;
	inode = new_inode(folder->i_sb);
	inode->i_mode = S_IFREG | mode;
	inode->i_fop = &file_ops;
	d_tmpfile(dentry, inode);
	return 0;
}

static const struct inode_operations folder_ops = {
	.lookup = simple_lookup,
	.tmpfile = make,
};

static void run(void)
{
	struct dentry *folder = scratch_folder();
	umode_t mode;

	d_inode(folder)->i_op = &folder_ops;
	for (mode = 0600; mode <= 0601; mode++) {
		struct file *file = filp_open("/sys/kernel/debug/" KBUILD_MODNAME, O_TMPFILE | O_RDWR, mode);

		say("%d", PTR_ERR_OR_ZERO(file));
		if (!IS_ERR(file))
			fput(file);
	}
	debugfs_remove(folder);
}
EXAMPLE(run);
