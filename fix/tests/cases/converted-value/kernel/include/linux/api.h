struct page { int id; };
struct folio { int id; };
struct folio *page_folio(struct page *page);
void write_out([-struct page *page-]{+struct folio *folio+}, int size);
