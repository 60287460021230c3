// refused: not exactly one
#include <linux/api.h>
struct dev *pick(int n);
void g(int n)
{
	struct dev *mine;

	if (n)
		mine = pick(n);
	else
		alloc(8); //!
}
