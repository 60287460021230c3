#include "example.h"

static void run(void)
{
	int value = 7;
	unsigned long address = (unsigned long)to_user(&value, sizeof(value));
	pud_t *upper = pud_offset(p4d_offset(pgd_offset(current->mm, address), address), address);
	pte_t *entry = pte_offset_map(pmd_offset(upper, address), address);

	say("the page holds %d", *(int *)page_address(pte_page(*entry)));
	pte_unmap(entry);
}
EXAMPLE(run);
