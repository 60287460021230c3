// review: radio->net
#include <linux/api.h>
static int add(struct [-net *dev-]{+radio *radio+}, struct params *params)
{
{+	struct net *dev = radio->net;

+}	return dev->a;
}
struct ops ops = { .add = add }; //!
