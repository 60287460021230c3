#include <linux/fs_context.h>
#include <linux/namei.h>
#include "example.h"

static const struct inode_operations folder_ops;

static struct inode *new_folder(struct super_block *sb)
{
	struct inode *inode = new_inode(sb);

	inode->i_ino = get_next_ino();
	inode->i_mode = S_IFDIR | 0700;
	inode->i_op = &folder_ops;
	inode->i_fop = &simple_dir_operations;
	inc_nlink(inode);
	return inode;
}

static int make_folder(struct mnt_idmap *idmap, struct inode *parent, struct dentry *dentry, umode_t mode)
{
	struct inode *inode;

	if (dentry->d_name.len > 5)
		return -ENAMETOOLONG;
	inode = new_folder(parent->i_sb);
	d_instantiate(dentry, inode);
	dget(dentry);
	inc_nlink(parent);
	return 0;
}

static int make_file(struct mnt_idmap *idmap, struct inode *parent, struct dentry *dentry,
		     umode_t mode, bool excl)
{
	say("%pd: mode %o, must be new %d", dentry, mode, excl);
	return -EROFS;
}

static const struct inode_operations folder_ops = {
	.create = make_file,
	.lookup = simple_lookup,
	.mkdir = make_folder,
	.rmdir = simple_rmdir,
};

static int fill(struct super_block *sb, struct fs_context *context)
{
	struct inode *inode = new_folder(sb);
	struct dentry *entry;

	sb->s_root = d_make_root(new_folder(sb));
	entry = d_alloc_name(sb->s_root, "given");
	d_add(entry, inode);
	return 0;
}

static int get_root(struct fs_context *context)
{
	return get_tree_nodev(context, fill);
}

static int start_context(struct fs_context *context)
{
	static const struct fs_context_operations operations = { .get_tree = get_root };

	context->ops = &operations;
	return 0;
}

static struct file_system_type kept = {
	.name = "kept",
	.init_fs_context = start_context,
	.kill_sb = kill_litter_super,
};

static void make(const char *name)
{
	struct path parent;
	struct dentry *dentry = kern_path_create(AT_FDCWD, name, &parent, LOOKUP_DIRECTORY);
	int status = vfs_create(&nop_mnt_idmap, d_inode(parent.dentry), dentry, 0600, true);

	say("as a file: %d", status);
	status = vfs_mkdir(&nop_mnt_idmap, d_inode(parent.dentry), dentry, 0700);
	say("%s: %d, locked %d", name, status, inode_is_locked(d_inode(parent.dentry)));
	done_path_create(&parent, dentry);
}

static void run(void)
{
	must(!register_filesystem(&kept), "register");
	shell("cd /tmp; mkdir kept; mount -t kept none kept; mkdir kept/a kept/a/b kept/c; rmdir kept/c");
	make("/tmp/kept/short");
	make("/tmp/kept/too-long");
	shell("cd /tmp; echo 2 >/proc/sys/vm/drop_caches; find kept | sort; umount kept");
	unregister_filesystem(&kept);
}
EXAMPLE(run);
