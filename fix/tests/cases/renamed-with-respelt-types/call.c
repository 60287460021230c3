// likely
#include <linux/api.h>
int f(u64 *p) { return [-read_long-]{+fetch_quad+}(1, p); } //!
