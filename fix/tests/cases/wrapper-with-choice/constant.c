// exact
#include <linux/api.h>
void f(void)
{
	if ([-claim(NULL)-]{+claim_any()+}) //!
		return;
}
