#include <linux/miscdevice.h>
#include "example.h"

#define SHOWN (VM_IO | VM_DONTEXPAND | VM_DONTDUMP | VM_MAYWRITE | VM_MAYEXEC | VM_DONTCOPY)

static int map(struct file *file, struct vm_area_struct *vma)
{
	vma->vm_flags |= VM_IO | VM_DONTEXPAND;
	say("%lx", vma->vm_flags & SHOWN);
	vma->vm_flags &= ~(VM_MAYWRITE | VM_IO);
	say("%lx", vma->vm_flags & SHOWN);
	vma->vm_flags &= ULONG_MAX ^ VM_MAYEXEC;
	vma->vm_flags = vma->vm_flags | VM_DONTDUMP;
	say("%lx", vma->vm_flags & SHOWN);
	vma->vm_flags = VM_READ | VM_MAYREAD | VM_DONTCOPY;
	say("%lx", vma->vm_flags & SHOWN);
	return -ENODEV;
}

static const struct file_operations ops = { .mmap = map };
static struct miscdevice window = { MISC_DYNAMIC_MINOR, "window", &ops };

static void run(void)
{
	struct file *file;

	must(!misc_register(&window), "register");
	file = filp_open("/dev/window", O_RDONLY, 0);
	say("%ld", (long)vm_mmap(file, 0, PAGE_SIZE, PROT_READ, MAP_PRIVATE, 0));
	fput(file);
	misc_deregister(&window);
}
EXAMPLE(run);
