#include <linux/api.h>
int f(void)
{
	int n = [-dice-]{+get_dice_u32+}();
}
