// refused: old type
#include <linux/api.h>
static int get(struct info *info)
{
	info->masks = 1;
	return 0;
}
struct ops ops = { .get = get }; //!
