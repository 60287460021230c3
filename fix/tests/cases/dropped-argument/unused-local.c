// likely
#include <linux/api.h>
void g(struct dev *d)
{
[-	int mode = 3;

-]	enable(d[-, mode-]); //!
}
