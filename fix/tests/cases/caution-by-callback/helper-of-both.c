// review: write lock
#include <linux/api.h>
static void mark(struct vm_area_struct *vma)
{
	[-vma->vm_flags |= 4-]{+vm_flags_set(vma, 4)+}; //!
}
static void map(struct vm_area_struct *vma) { mark(vma); }
static void mmap_fault(struct vm_area_struct *vma) { mark(vma); }
const struct file_operations ops = { .mmap = map };
void attach(struct vm_operations_struct *other) { other->fault = mmap_fault; }
