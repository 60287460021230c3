#include <linux/api.h>
int f(void)
{
	u16 n = [-dice-]{+get_dice_u16+}();
}
