/* It needs Xen. */
#include <linux/mm.h>
#include <xen/grant_table.h>
#include "example.h"

void end_grants(grant_ref_t first, grant_ref_t second, unsigned long address);

void end_grants(grant_ref_t first, grant_ref_t second, unsigned long address)
{
	gnttab_end_foreign_access(first, 0, 0);
	gnttab_end_foreign_access(second, 1, address);
}
