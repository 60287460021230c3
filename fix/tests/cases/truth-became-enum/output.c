// review: each value is handled
#include <linux/api.h>
int probe(void)
{
	[-bool-]{+enum kind+} indexed;
	return detect(&indexed); //!
}
