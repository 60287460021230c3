// likely
#include <linux/api.h>
int run(struct dev *mine[-, struct id *which-])
{
{+	struct id *which = id_of(mine);

+}	return which->n;
}
struct ops o = {
	.run = run, //!
};
