// exact
#include <linux/api.h>
void fill(struct inode *inode, long *raw)
{
[-	inode->i_mtime.tv_sec = twice(raw[0]); //!
-]	inode->i_size = raw[2];
	[-inode->i_mtime.tv_nsec = twice(raw[1])-]{+inode_set_mtime(inode, twice(raw[0]), twice(raw[1]))+};
}
