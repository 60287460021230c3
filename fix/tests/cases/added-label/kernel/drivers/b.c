#include <linux/api.h>
void f(struct cache *c)
{
	register_cache(c{+, "cache1"+});
}
