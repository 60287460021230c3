// likely
#include <linux/api.h>
int f(struct own *a) { return bind_to((struct [-address-]{+address_unsized+} *)a, 4); } //!
