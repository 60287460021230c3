#include "example.h"

static void run(void)
{
	struct page *page = alloc_page(GFP_KERNEL);

	page->index = ULONG_MAX;
	say("%lu", page->index);
	page->index = 0;
	__free_page(page);
}
EXAMPLE(run);
