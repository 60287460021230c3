// unreached: the call of `iterate`, which no folder has any longer.
#include "example.h"

static int list(struct file *folder, struct dir_context *context)
{
	if (folder->f_op->iterate || folder->f_op->iterate_shared) {
		if (folder->f_op->iterate_shared)
			return folder->f_op->iterate_shared(folder, context);
		return folder->f_op->iterate(folder, context);
	}
	return -ENOTDIR;
}

static bool show(struct dir_context *context, const char *name, int length, loff_t offset, u64 inode,
		 unsigned int type)
{
	say("%.*s", length, name);
	return true;
}

static void run(void)
{
	struct dentry *folder = scratch_folder(), *child;
	struct dir_context context = { .actor = show };
	struct file *open = filp_open("/sys/kernel/debug/" KBUILD_MODNAME, O_RDONLY, 0);

	say("listed %d", list(open, &context));
	fput(open);
	child = debugfs_create_dir("first", folder);
	say("empty %d", list_empty(&child->d_subdirs));
	debugfs_create_dir("second", folder);
	say("empty %d", list_empty(&folder->d_subdirs));
	list_for_each_entry(child, &folder->d_subdirs, d_child)
		if (d_is_positive(child))
			say("%pd", child);
	debugfs_remove(folder);
}
EXAMPLE(run);
