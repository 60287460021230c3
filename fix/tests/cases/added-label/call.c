// review: the module's
#include <linux/api.h>
int f(struct cache *c) { return register_cache(c{+, KBUILD_MODNAME+}); } //!
