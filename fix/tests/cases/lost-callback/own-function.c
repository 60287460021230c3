// refused: would no longer be called
#include <linux/api.h>
static int poll(void) { return 1; }
struct ops o = {
	.poll = poll, //!
};
