// exact
#include <linux/api.h>
[-#ifdef from_timer-]{+#if defined(from_timer) || defined(timer_owner)+} //!
int modern;
#else
int ancient;
#endif
