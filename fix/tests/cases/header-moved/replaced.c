// likely
#include <[-asm/a.h-]{+linux/b.h+}> //!
