// refused
#include <linux/api.h>
int f(struct address *a) { return bind_to(a, 4); } //!
