// likely
#include <linux/api.h>
void f(struct dev *d, int n)
{
	[-old-]{+older+} ( 1 /* old(1) */,2 ); say("old(1, 2)"); //!
}
