// refused
#include <linux/api.h>
int f(struct halves *number, u32 *low, u32 *high)
{
	return rdmsr_on_cpu(0, number, low, high); //!
}
