// untouched
#include <linux/api.h>
#define my_pin pin
void *entry = my_pin;
int f(void)
{
	return my_pin(4, NULL); //!
}
