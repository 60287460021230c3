// exact
#include <linux/api.h>
static void mark(struct vm_area_struct *vma)
{
	[-vma->vm_flags |= 4-]{+vm_flags_set(vma, 4)+}; //!
}
static void map(struct vm_area_struct *vma) { mark(vma); }
long peek(struct vm_area_struct *vma) { return vma->vm_flags; }
const struct file_operations ops = { .mmap = map };
