#include <linux/api.h>
void f(struct panel *p)
{
	int r;
	[-r = -]panel_off(p);
}
