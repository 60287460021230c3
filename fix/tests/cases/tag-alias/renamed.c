// exact
#include <linux/api.h>
int f(struct [-master-]{+controller+} *m) { return m->id; } //!
