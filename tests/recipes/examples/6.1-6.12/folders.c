#include "example.h"

static int list(struct file *file, struct dir_context *context)
{
	if (context->pos == 0 && dir_emit(context, "only", 4, 9, DT_REG)) {
		/* The lowest bit of the count is the writer's. */
		say("alone %ld", atomic_long_read(&file_inode(file)->i_rwsem.count) & 1);
		context->pos++;
	}
	return 0;
}

static const struct file_operations folder_ops = {
	.iterate = list,
};

static void run(void)
{
	struct dentry *folder = scratch_folder();

	d_inode(folder)->i_fop = &folder_ops;
	shell("cd /sys/kernel/debug/" KBUILD_MODNAME "; echo *");
	debugfs_remove(folder);
}
EXAMPLE(run);
