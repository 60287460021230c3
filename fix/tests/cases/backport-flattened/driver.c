// likely
#include <linux/api.h>
static int go(void);
struct ops o = { [-.reset-].soft = go }; //!
int f(struct ops *p) { return p->[-reset.-]soft(); }
