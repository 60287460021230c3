// likely
#include <linux/api.h>
int run(struct dev *d, [-struct file *f, -]int n) { return n; }
void g(struct ops *o) { o->run = run; }
