// likely
#include <linux/api.h>
static int size({+const +}struct text *t) { return t->n; }
void f(struct dev *d, int n)
{
	{+const +}struct text *t = &d->name; //!
	size(t);
}
