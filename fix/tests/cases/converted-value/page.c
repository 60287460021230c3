// review: stands for its whole folio
#include <linux/api.h>
void old(struct page *page) { write_out([-page-]{+page_folio(page)+}, 1); } //!
void new(struct folio *folio) { write_out(folio, 1); }
