// likely
#include <linux/api.h>
#define my_pin pin
int f(void)
{
	return [-my_pin(4, NULL)-]{+pin(4)+}; //!
}
