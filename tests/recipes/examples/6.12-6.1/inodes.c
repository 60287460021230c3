#include "example.h"

static void run(void)
{
	struct dentry *folder = scratch_folder();
	struct timespec64 now = simple_inode_init_ts(d_inode(folder));

	say("recent %d", ktime_get_real_seconds() - now.tv_sec < 5);
	shell("cd /sys/kernel/debug/" KBUILD_MODNAME "; set -- $(stat -c '%X %Y %Z' .); echo $(($1 - $2)) $(($2 - $3))");
	debugfs_remove(folder);
}
EXAMPLE(run);
