#include <linux/fdtable.h>
#include <linux/fs_struct.h>
#include "example.h"

static void run(void)
{
	struct file *file = filp_open("/init", O_RDONLY, 0);
	struct file_lock *lock = locks_alloc_lock();

	lock->fl_type = F_WRLCK;
	lock->fl_flags = FL_POSIX;
	lock->fl_pid = -1;
	lock->fl_owner = &said;
	lock->fl_file = file;
	lock->fl_end = OFFSET_MAX;
	say("locked %d", posix_lock_file(file, lock, NULL));
	lock->fl_owner = NULL;
	lock->fl_type = F_RDLCK;
	lock->fl_pid = 0;
	posix_test_lock(file, lock);
	say("held as %d by %d", lock->fl_type, lock->fl_pid);
	locks_free_lock(lock);
	locks_remove_posix(file, &said);

	atomic_long_inc(&file->f_count);
	say("references %ld", atomic_long_read(&file->f_count));
	fput(file);
	fput(file);

	spin_lock(&current->fs->lock);
	say("root %pd", current->fs->root.dentry);
	spin_unlock(&current->fs->lock);

	rcu_read_lock();
	file = lookup_fd_rcu(0);
	say("input %pD, references %ld", file, (long)file_count(file));
	say("none %d", !lookup_fd_rcu(-1));
	rcu_read_unlock();
}
EXAMPLE(run);
