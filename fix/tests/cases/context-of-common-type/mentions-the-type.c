// likely
#include <linux/api.h>
u16 port;
int f(void) { return [-dice-]{+get_dice_u32+}(); } //!
