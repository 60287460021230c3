#include <linux/pagemap.h>
#include <linux/uio.h>
#include "example.h"

static void walk_areas(void)
{
	struct vm_area_struct *vma;
	int count = 0;

	mmap_read_lock(current->mm);
	for (vma = current->mm->mmap; vma; vma = vma->vm_next)
		count++;
	say("all areas %d", count == current->mm->map_count);
	mmap_read_unlock(current->mm);
}

static void run(void)
{
	char __user *good = to_user("some text", 10);
	struct iovec part = { good + 2, 8 };
	mm_segment_t saved = force_uaccess_begin();
	struct iov_iter iter;
	struct page *page;
	size_t start;

	say("kernel %d", uaccess_kernel());
	say("%d %d", fault_in_pages_readable(good, 10), fault_in_pages_readable(NULL, 1));
	say("%d %d", fault_in_pages_writeable(NULL, 0), fault_in_pages_writeable(NULL, 1));
	iov_iter_init(&iter, WRITE, &part, 1, 8);
	say("%d", iov_iter_fault_in_readable(&iter, 8));
	say("got %zd", iov_iter_get_pages(&iter, &page, 5, 1, &start));
	say("from %zu, left %zu", start, iov_iter_count(&iter));
	put_page(page);
	part.iov_base = NULL;
	say("%d", iov_iter_fault_in_readable(&iter, 8));
	say("got %zd", iov_iter_get_pages(&iter, &page, 5, 1, &start));
	force_uaccess_end(saved);
	walk_areas();
}
EXAMPLE(run);
