// likely
#include <linux/api.h>
struct dial { {+const +}struct text *name; };
static int size({+const +}struct text *t) { return t->n; }
int g(struct dial *p) { return size(p->name); }
void f(struct dev *d, struct dial *p)
{
	p->name = &d->name; //!
}
