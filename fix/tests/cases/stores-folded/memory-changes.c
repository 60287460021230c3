// exact
#include <linux/api.h>
void fill(struct inode *inode, long *raw, long t)
{
	[-inode->i_mtime.tv_sec = raw[0]-]{+inode_set_mtime(inode, raw[0], inode_get_mtime_nsec(inode))+}; //!
	raw[0]++;
	[-inode->i_mtime.tv_nsec = raw[0]-]{+inode_set_mtime(inode, inode_get_mtime_sec(inode), raw[0])+};
}
