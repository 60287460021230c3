#include <linux/anon_inodes.h>
#include <linux/pfn_t.h>
#include <linux/uio.h>
#include "example.h"

static struct page *pages;

static vm_fault_t fault(struct vm_fault *vmf)
{
	unsigned long pfn = page_to_pfn(pages) + vmf->pgoff;
	pfn_t frames[] = {
		__pfn_to_pfn_t(pfn, PFN_DEV),
		pfn_to_pfn_t(pfn),
		phys_to_pfn_t(PFN_PHYS(pfn) + 5, PFN_DEV),
		page_to_pfn_t(pages + vmf->pgoff),
	};

	return vmf_insert_mixed(vmf->vma, vmf->address, frames[vmf->pgoff]);
}

static const struct vm_operations_struct area_ops = { .fault = fault };

static int map(struct file *file, struct vm_area_struct *vma)
{
	vma->vm_flags |= VM_MIXEDMAP | VM_IO;
	vma->vm_ops = &area_ops;
	return 0;
}

static const struct file_operations ops = { .mmap = map };

static void follow(unsigned long address)
{
	unsigned long pfn = page_to_pfn(pages);
	int status;

	mmap_read_lock(current->mm);
	status = follow_pfn(find_vma(current->mm, address), address, &pfn);
	mmap_read_unlock(current->mm);
	say("followed %d to page %lu", status, pfn - page_to_pfn(pages));
}

static void run(void)
{
	struct file *file = anon_inode_getfile("frames", &ops, NULL, O_RDWR);
	unsigned long start = vm_mmap(file, 0, 4 * PAGE_SIZE, PROT_READ, MAP_SHARED, 0);
	struct kvec text = { "text", 4 };
	struct iov_iter from;
	char letter;
	int at;

	pages = alloc_pages(GFP_KERNEL | __GFP_ZERO | __GFP_COMP, 2);
	follow(start);
	for (at = 0; at < 4; at++) {
		iov_iter_kvec(&from, WRITE, &text, 1, 4);
		say("copied %zu", copy_page_from_iter_atomic(pages + at, at, 4, &from));
		must(!get_user(letter, (char __user *)start + at * PAGE_SIZE + 3), "read");
		say("%c", letter);
		follow(start + at * PAGE_SIZE);
	}
	follow((unsigned long)to_user("", 1));
	mmap_write_lock(current->mm);
	say("wished %lx", current->mm->get_unmapped_area(NULL, 0x10000000, PAGE_SIZE, 0, 0));
	say("too large %ld", (long)current->mm->get_unmapped_area(NULL, 0, 1UL << 62, 0, 0));
	mmap_write_unlock(current->mm);
	vm_munmap(start, 4 * PAGE_SIZE);
	fput(file);
	__free_pages(pages, 2);
	must(get_user_pages_fast((unsigned long)to_user("", 1), 1, 0, &pages) == 1, "get a page");
	say("mapped %d", page_mapcount(pages));
	put_page(pages);
	say("large %d, not %d", !!pmd_large(__pmd(_PAGE_PSE | _PAGE_PRESENT)), !!pmd_large(__pmd(_PAGE_PRESENT)));
	say("large %d, not %d", !!pud_large(__pud(_PAGE_PSE | _PAGE_PRESENT)), !!pud_large(__pud(0)));
}
EXAMPLE(run);
