// likely
#include <linux/api.h>
void *f(struct zone *z)
{
	return [-z->data-]{+zone_priv(z)+}; //!
}
