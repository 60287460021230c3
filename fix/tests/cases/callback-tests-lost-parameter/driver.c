// refused: tests `key`
#include <linux/api.h>
static int set(int n, const char *key)
{
	return key ? -1 : n;
}
struct ops o = { .set = set }; //!
