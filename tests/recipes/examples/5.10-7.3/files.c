#include "example.h"

static void run(void)
{
	struct dentry *folder = scratch_folder();
	struct kstat about = { };

	d_inode(folder)->i_uid = KUIDT_INIT(7);
	generic_fillattr(d_inode(folder), &about);
	say("mode %o, owner %u", about.mode, __kuid_val(about.uid));
	debugfs_remove(folder);
}
EXAMPLE(run);
