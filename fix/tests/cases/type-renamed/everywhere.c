// likely
#include <linux/api.h>
void f(struct dev *d, int n)
{
	struct [-plat-]{+config+} *plat = get(sizeof(struct [-plat-]{+config+})); //!
}
