struct vm_area_struct { {+const +}long vm_flags; };
struct file_operations { void (*mmap)(struct vm_area_struct *vma); };
struct vm_operations_struct { void (*fault)(struct vm_area_struct *vma); };
{+void vm_flags_set(struct vm_area_struct *vma, long flags);
void vm_flags_clear(struct vm_area_struct *vma, long flags);
void vm_flags_reset(struct vm_area_struct *vma, long flags);+}
