// review: in another place
#include <linux/api.h>
void f(void)
{
	[-draw_frame-]{+draw_frames+}(4, 3); //!
}
