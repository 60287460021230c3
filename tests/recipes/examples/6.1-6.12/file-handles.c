#include <linux/exportfs.h>
#include "example.h"

static struct dentry *find(struct super_block *sb, struct fid *handle, int length, int type)
{
	return NULL;
}

static const struct export_operations exports = {
	.fh_to_dentry = find,
};

static void run(void)
{
	struct dentry *folder = scratch_folder();
	const struct export_operations *own = folder->d_sb->s_export_op;
	u32 handle[4] = { 0 };
	int length = ARRAY_SIZE(handle), type;

	folder->d_sb->s_export_op = &exports;
	type = exportfs_encode_fh(folder, (struct fid *)handle, &length, 0);
	folder->d_sb->s_export_op = own;
	say("type %d, %d words, own number %d", type, length, handle[0] == d_inode(folder)->i_ino);
	debugfs_remove(folder);
}
EXAMPLE(run);
