// refused: pointer to `const`
#include <linux/api.h>
void f(const struct template *t)
{
	host_alloc(t); //!
}
