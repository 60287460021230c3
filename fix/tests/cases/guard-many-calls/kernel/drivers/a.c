#include <linux/api.h>
void a_stop(int id)
{
	[-drop-]{+release+}(id);
}
