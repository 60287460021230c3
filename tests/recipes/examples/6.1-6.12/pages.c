#include "example.h"

static void run(void)
{
	unsigned long size = 4 * PAGE_SIZE, wish = 0x10000000;

	say("orders %d, most pages %d", MAX_ORDER, 1 << (MAX_ORDER - 1));
	mmap_write_lock(current->mm);
	say("wished %lx", current->mm->get_unmapped_area(NULL, wish, size, 0, 0));
	say("too large %ld", (long)current->mm->get_unmapped_area(NULL, 0, 1UL << 62, 0, 0));
	mmap_write_unlock(current->mm);
}
EXAMPLE(run);
