#include <linux/namei.h>
#include <linux/version.h>
#include "example.h"

/* Its newer branch was written for a kernel between the two. */
static void run(void)
{
	struct iattr change = { .ia_valid = ATTR_MODE, .ia_mode = S_IFDIR | 0500 };
	struct dentry *folder = scratch_folder();

	inode_lock(d_inode(folder));
#if LINUX_VERSION_CODE >= KERNEL_VERSION(5, 12, 0)
	say("allowed %d", inode_permission(&init_user_ns, d_inode(folder), MAY_READ));
	say("changed %d", notify_change(&init_user_ns, folder, &change, NULL));
#else
	say("allowed %d", inode_permission(d_inode(folder), MAY_READ));
	say("changed %d", notify_change(folder, &change, NULL));
#endif
	say("mode %o", d_inode(folder)->i_mode);
	change.ia_mode |= 0200;
	say("changed %d", notify_change(folder, &change, NULL));
	inode_unlock(d_inode(folder));
	say("mode %o", d_inode(folder)->i_mode);
	debugfs_remove(folder);
}
EXAMPLE(run);
