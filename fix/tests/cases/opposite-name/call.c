// refused
#include <linux/api.h>
void f(struct lamp *l) { unregister_lamp(l); } //!
