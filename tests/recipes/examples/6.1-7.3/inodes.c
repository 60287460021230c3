#include "example.h"

static void round_down_time(struct timespec64 *time, int unit)
{
	time->tv_sec -= time->tv_sec % unit;
	time->tv_nsec = 0;
}

static void decode(int seconds, struct timespec64 *time)
{
	*time = (struct timespec64){ seconds, 999999999 };
}

static void run(void)
{
	struct dentry *folder = scratch_folder();
	struct inode *inode = d_inode(folder);

	decode(-7, &inode->i_mtime);
	decode(7, &inode->i_atime);
	decode(7, &inode->i_ctime);
	round_down_time(&inode->i_atime, 2);
	say("%lld %ld %lld", inode->i_atime.tv_sec, inode->i_atime.tv_nsec, inode->i_mtime.tv_sec);
	inode->i_ctime.tv_sec += 2;
	inode->i_atime.tv_sec += 3;
	inode->i_mtime.tv_sec += 4;
	say("%lld", inode->i_ctime.tv_sec);
	if (timespec64_compare(&inode->i_mtime, &inode->i_atime) < 0 &&
	    !timespec64_equal(&inode->i_atime, &inode->i_ctime))
		say("changed before it was read");
	debugfs_remove(folder);
}
EXAMPLE(run);
