// likely
#include <linux/api.h>
void f(struct dev *d, int n)
{
	[-timer_init-]{+timer_setup+}(&beat, {+mine, +}1);[-
	beat.function = mine;-]
}
