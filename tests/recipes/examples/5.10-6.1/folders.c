#include "example.h"

static int show(struct dir_context *context, const char *name, int length, loff_t offset, u64 inode,
		unsigned int type)
{
	say("%.*s", length, name);
	if (length > 2)
		return -EEXIST;
	return 0;
}

static void run(void)
{
	struct dentry *folder = scratch_folder();
	struct dir_context context = { .actor = show };
	struct file *open = filp_open("/sys/kernel/debug/" KBUILD_MODNAME, O_RDONLY, 0);

	debugfs_create_dir("never", folder);
	debugfs_create_dir("stop", folder);
	say("%d", iterate_dir(open, &context));
	fput(open);
	debugfs_remove(folder);
}
EXAMPLE(run);
