// refused: written to
#include <linux/api.h>
void f(struct zone *z)
{
	z->data = 0; //!
}
