#include "example.h"

static void describe(struct inode *inode)
{
	struct timespec64 modified = inode->i_mtime;

	say("accessed %lld.%ld", inode->i_atime.tv_sec, inode->i_atime.tv_nsec);
	say("changed %lld.%ld", inode->i_ctime.tv_sec, inode->i_ctime.tv_nsec);
	say("modified %lld.%ld", modified.tv_sec, modified.tv_nsec);
	say("in all %lld", timespec64_to_ns(&inode->i_ctime));
}

static void set_seconds(struct inode *inode)
{
	inode->i_atime.tv_sec = -1;
	inode->i_ctime.tv_sec = 0;
	inode->i_mtime.tv_sec = 1LL << 40;
}

static void set_fractions(struct inode *inode)
{
	inode->i_atime.tv_nsec = 0;
	inode->i_ctime.tv_nsec = 999999999;
	inode->i_mtime.tv_nsec = 3;
}

static void set_pairs(struct inode *inode)
{
	inode->i_atime.tv_sec = 1;
	inode->i_atime.tv_nsec = 2;
	inode->i_ctime.tv_nsec = 4;
	inode->i_ctime.tv_sec = 3;
	inode->i_mtime.tv_sec = 5;
	inode->i_mtime.tv_nsec = 6;
}

static void run(void)
{
	struct timespec64 time = { 1000, 7 };
	struct dentry *folder = scratch_folder();
	struct inode *inode = d_inode(folder);

	inode->i_atime = inode->i_mtime = inode->i_ctime = time;
	describe(inode);
	set_seconds(inode);
	describe(inode);
	set_fractions(inode);
	describe(inode);
	set_pairs(inode);
	describe(inode);
	debugfs_remove(folder);
}
EXAMPLE(run);
