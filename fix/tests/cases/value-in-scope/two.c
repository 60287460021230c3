// refused: not exactly one
#include <linux/api.h>
void g(struct dev *a, struct dev *b)
{
	alloc(8); //!
}
