// likely
#include <linux/api.h>
void run({+const +}struct dev *d) { }
void g(void)
{
	hook(run); //!
}
