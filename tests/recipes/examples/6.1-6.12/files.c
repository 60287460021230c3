#include <linux/miscdevice.h>
#include <linux/uio.h>
#include "example.h"

static ssize_t read_note(struct kiocb *call, struct iov_iter *to)
{
	size_t length = call->ki_pos ? 0 : copy_to_iter("spliced\n", 8, to);

	call->ki_pos += length;
	return length;
}

static const struct file_operations note_ops = {
	.read_iter = read_note,
	.splice_read = generic_file_splice_read,
};

static struct miscdevice note = { MISC_DYNAMIC_MINOR, "note", &note_ops };

static void run(void)
{
	struct fd input = fdget(0), closed = fdget(999);
	struct kstat facts = { };

	say("open %d %d", !!input.file, !!closed.file);
	generic_fillattr(&init_user_ns, file_inode(input.file), &facts);
	say("mode %o, owner %u, mask %x", facts.mode, __kuid_val(facts.uid), facts.result_mask);
	fdput(input);
	must(!misc_register(&note), "register");
	/* Busybox copies with sendfile(). */
	shell("cat /dev/note | cat");
	misc_deregister(&note);
}
EXAMPLE(run);
