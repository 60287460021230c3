// likely
{+#if !__has_include(<asm/a.h>)
#include <linux/b.h>
#else
+}#include <asm/a.h> //!
{+#endif
+}