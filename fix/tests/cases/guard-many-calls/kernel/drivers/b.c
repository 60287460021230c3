#include <linux/api.h>
void b_stop(int id)
{
	[-drop-]{+release+}(id);
}
