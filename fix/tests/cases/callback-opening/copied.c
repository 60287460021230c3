// likely
#include <linux/api.h>
int run(struct dev *d{+, int why+})
{
	int n = 1;
{+
	if (why != 0)
		return -1;
+}
	return n;
}
struct ops o = {
	.run = run, //!
};
