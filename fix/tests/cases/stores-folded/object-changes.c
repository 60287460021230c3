// exact
#include <linux/api.h>
void fill(struct inode *inode, long *raw, long t)
{
	[-inode->i_mtime.tv_sec = t-]{+inode_set_mtime(inode, t, inode_get_mtime_nsec(inode))+}; //!
	inode++;
	[-inode->i_mtime.tv_nsec = t-]{+inode_set_mtime(inode, inode_get_mtime_sec(inode), t)+};
}
