// refused
#include <linux/api.h>
void f(struct dev *d)
{
	struct label room; //!
	
	show(&room);
}
