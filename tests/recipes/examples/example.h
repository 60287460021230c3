/*
 * What every example uses. It builds unchanged on each kernel.
 *
 * An example does all its work while it loads, and what it says is then in /proc/MODULE.
 */
#include <linux/debugfs.h>
#include <linux/file.h>
#include <linux/fs.h>
#include <linux/kmod.h>
#include <linux/mm.h>
#include <linux/mman.h>
#include <linux/module.h>
#include <linux/proc_fs.h>
#include <linux/seq_file.h>
#include <linux/slab.h>
#include <linux/uaccess.h>

static char said[4096];
static size_t said_length;
static bool has_failed;

static __maybe_unused __printf(1, 2) void say(const char *format, ...)
{
	va_list values;

	va_start(values, format);
	said_length += vscnprintf(said + said_length, sizeof(said) - said_length, format, values);
	va_end(values);
	said_length += scnprintf(said + said_length, sizeof(said) - said_length, "\n");
}

/* For setting up. An example that fails alike on both kernels must not pass. */
static __maybe_unused bool must(bool holds, const char *what)
{
	if (!holds) {
		pr_err(KBUILD_MODNAME ": cannot %s\n", what);
		has_failed = true;
	}
	return holds;
}

/* Runs a command in the guest, and says what it prints. */
static __maybe_unused void shell(const char *command)
{
	char *line = kasprintf(GFP_KERNEL, "set -e; exec >/tmp/said 2>&1; %s", command);
	char *arguments[] = { "/busybox/sh", "-c", line, NULL };
	char *environment[] = { "PATH=/busybox", NULL };
	struct file *output;
	loff_t start = 0;

	must(!call_usermodehelper(arguments[0], arguments, environment, UMH_WAIT_PROC), command);
	kfree(line);
	output = filp_open("/tmp/said", O_RDONLY, 0);
	said_length += kernel_read(output, said + said_length, sizeof(said) - said_length - 1, &start);
	fput(output);
}

/* A copy in the memory of the process that loads the example. */
static __maybe_unused void __user *to_user(const void *data, size_t size)
{
	void __user *copy = (void __user *)vm_mmap(NULL, 0, size, PROT_READ | PROT_WRITE,
						   MAP_PRIVATE | MAP_ANONYMOUS, 0);

	must(!copy_to_user(copy, data, size), "write to user memory");
	return copy;
}

static __maybe_unused long call_ioctl(struct file *file, unsigned int code, void *data, size_t size)
{
	void __user *copy = to_user(data, size);
	long status = file->f_op->unlocked_ioctl(file, code, (unsigned long)copy);

	must(!copy_from_user(data, copy, size), "read user memory");
	return status;
}

/* /sys/kernel/debug/MODULE, whose inode the example may change. debugfs_remove() ends it. */
static __maybe_unused struct dentry *scratch_folder(void)
{
	return debugfs_create_dir(KBUILD_MODNAME, NULL);
}

static int show_said(struct seq_file *file, void *unused)
{
	return seq_write(file, said, said_length);
}

static __maybe_unused int publish(void)
{
	if (!must(said_length && said_length < sizeof(said) - 1, "say so little, or so much") || has_failed)
		return -EINVAL;
	return proc_create_single(KBUILD_MODNAME, 0444, NULL, show_said) ? 0 : -ENOMEM;
}

#define EXAMPLE(run)						\
	static int __init example_init(void)			\
	{							\
		run();						\
		return publish();				\
	}							\
	static void __exit example_exit(void)			\
	{							\
		remove_proc_entry(KBUILD_MODNAME, NULL);	\
	}							\
	module_init(example_init);				\
	module_exit(example_exit)

MODULE_LICENSE("GPL");
MODULE_DESCRIPTION("An example of a recipe");
