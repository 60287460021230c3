// exact
#include <linux/api.h>
void fill(struct inode *inode, long *raw, long t)
{
	[-inode->i_mtime.tv_sec = next()-]{+inode_set_mtime(inode, next(), inode_get_mtime_nsec(inode))+}; //!
	[-inode->i_mtime.tv_nsec = next()-]{+inode_set_mtime(inode, inode_get_mtime_sec(inode), next())+};
}
