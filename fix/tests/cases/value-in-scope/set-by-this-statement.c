// likely
#include <linux/api.h>
struct dev *pick(int n);
void g(struct dev *mine)
{
	struct dev *later;

	later = pick((alloc({+mine, +}8), 1)); //!
}
