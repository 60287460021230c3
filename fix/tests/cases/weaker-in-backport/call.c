// review: may promise less
#include <linux/api.h>
void f(struct timer *own)
{
	[-timer_shutdown-]{+timer_stop+}(own); //!
}
