#include <linux/api.h>
void f(struct card *c)
{
	take(&c->[-struct_mutex-]{+gem_lru_mutex+});
}
