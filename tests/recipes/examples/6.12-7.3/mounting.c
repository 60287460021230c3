// unreached: options that come one by one, since Busybox mounts with mount(2).
#include "example.h"

static int remount(struct super_block *sb, int *flags, char *options)
{
	say("remount: read-only %d, options %s", !!(*flags & SB_RDONLY), options);
	return 0;
}

static const struct super_operations operations = {
	.statfs = simple_statfs,
	.remount_fs = remount,
};

static int fill(struct super_block *sb, void *data, int silent)
{
	static const struct tree_descr none[] = { { "" } };
	int status;

	say("fill: silent %d, options %s", silent, (char *)data);
	if (data && strstr(data, "bad"))
		return -EINVAL;
	status = simple_fill_super(sb, 0x6e6f7465, none);
	sb->s_op = &operations;
	return status;
}

static struct dentry *mount_notes(struct file_system_type *type, int flags, const char *source, void *data)
{
	struct dentry *root = mount_nodev(type, flags, data, fill);

	say("source %s: %d", source, PTR_ERR_OR_ZERO(root));
	return root;
}

static struct file_system_type notes = {
	.name = "notes",
	.mount = mount_notes,
	.kill_sb = kill_anon_super,
};

static void run(void)
{
	must(!register_filesystem(&notes), "register");
	shell("mkdir /tmp/notes; cd /tmp; mount -t notes plain notes; umount notes; ! mount -t notes -o bad wrong notes;"
	      "mount -t notes -o size=1,quick full notes; mount -o remount,ro,size=2 notes; umount notes");
	unregister_filesystem(&notes);
}
EXAMPLE(run);
