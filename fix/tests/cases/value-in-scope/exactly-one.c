// likely
#include <linux/api.h>
void g(struct dev *mine)
{
	alloc({+mine, +}8); //!
}
