#include "example.h"

static void describe(struct inode *inode)
{
	say("%d %d", !!(inode->i_state & I_LINKABLE), !!(READ_ONCE(inode->i_state) & I_DONTCACHE));
}

static void run(void)
{
	struct dentry *folder = scratch_folder();
	struct inode *inode = d_inode(folder);

	inode->i_state |= I_LINKABLE | I_DONTCACHE;
	describe(inode);
	inode->i_state &= ~I_LINKABLE;
	describe(inode);
	inode->i_state = 0;
	describe(inode);
	debugfs_remove(folder);
}
EXAMPLE(run);
