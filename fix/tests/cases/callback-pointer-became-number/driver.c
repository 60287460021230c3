// refused: old type
#include <linux/api.h>
static int send(long *cookie)
{
	*cookie = 1;
	return 0;
}
struct ops o = { .send = send }; //!
