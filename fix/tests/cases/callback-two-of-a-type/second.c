// likely
#include <linux/api.h>
static int create([-struct attribute *first, struct attribute *second-]{+struct link_params *first+})
{
{+	struct attribute *second = first->inner;

+}	return second->id;
}
struct link_ops ops = { .create = create }; //!
