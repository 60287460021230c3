#include <linux/api.h>
static int own_open(int flags) { return attach(flags); }
