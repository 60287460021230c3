#include "example.h"

static int open_note(struct inode *inode, struct file *file)
{
	say("data: %s", (char *)PDE_DATA(inode));
	return 0;
}

static const struct proc_ops note_ops = { .proc_open = open_note };

static void run(void)
{
	proc_create_data("note", 0444, NULL, &note_ops, "kept");
	proc_create_data("blank", 0444, NULL, &note_ops, NULL);
	shell("true </proc/note </proc/blank");
	remove_proc_entry("note", NULL);
	remove_proc_entry("blank", NULL);
}
EXAMPLE(run);
