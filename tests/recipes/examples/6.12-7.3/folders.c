#include <linux/namei.h>
#include "example.h"

static void describe(struct dentry *found)
{
	if (IS_ERR(found)) {
		say("error %ld", PTR_ERR(found));
		return;
	}
	say("%pd, exists %d", found, d_is_positive(found));
	dput(found);
}

static void run(void)
{
	static const char *const names[] = { "here, and more", "gone", "a/bc", ".." };
	static const int lengths[] = { 4, 4, 4, 2 };
	struct dentry *folder = scratch_folder(), *entry;
	int at;

	debugfs_create_dir("here", folder);
	for (at = 0; at < ARRAY_SIZE(names); at++) {
		inode_lock(d_inode(folder));
		describe(lookup_one_len(names[at], folder, lengths[at]));
		describe(lookup_one(&nop_mnt_idmap, names[at], folder, lengths[at]));
		inode_unlock(d_inode(folder));
		describe(lookup_one_len_unlocked(names[at], folder, lengths[at]));
		describe(lookup_positive_unlocked(names[at], folder, lengths[at]));
	}
	describe(lookup_one_len_unlocked("", folder, 0));
	entry = debugfs_create_dir("old", folder);
	debugfs_rename(folder, entry, folder, "100%d");
	describe(dget(entry));
	describe(dget(debugfs_rename(folder, entry, folder, "new")));
	say("taken %d", IS_ERR(debugfs_rename(folder, entry, folder, "here")));
	debugfs_remove(folder);
}
EXAMPLE(run);
