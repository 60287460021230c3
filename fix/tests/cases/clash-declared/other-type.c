// refused: only declares
#include <linux/api.h>
extern long bus; //!
long f(void) { return bus; }
