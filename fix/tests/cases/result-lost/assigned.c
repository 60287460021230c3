// review: result to be 0
#include <linux/api.h>
int f(struct panel *p)
{
	int r;

	panel_off(p);
	[-r = -]panel_off(p);{+
	r = 0;+} //!
	if (r)
		return r;
	return [-panel_off(p)-]{+(panel_off(p), 0)+}; //!
}
