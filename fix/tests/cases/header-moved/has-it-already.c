// likely
#include <linux/b.h>
[-#include <asm/a.h> //!
-]int x;
