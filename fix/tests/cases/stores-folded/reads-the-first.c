// exact
#include <linux/api.h>
void fill(struct inode *inode, long *raw, long t)
{
	[-inode->i_mtime.tv_sec = t-]{+inode_set_mtime(inode, t, inode_get_mtime_nsec(inode))+}; //!
	[-inode->i_mtime.tv_nsec = inode->i_mtime.tv_sec-]{+inode_set_mtime(inode, inode_get_mtime_sec(inode),
			inode_get_mtime_sec(inode))+};
}
