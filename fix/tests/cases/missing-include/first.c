// exact
/* Licence. */
{+#include <linux/slab.h>

+}int x; //!
