// refused: not the same as the kernel's
#include <linux/api.h>
extern long bus; //!
long f(void) { return bus; }
