// refused: It must attach. The driver has no `attach(flags)`
#include <linux/api.h>
static int good(int flags) { return attach(flags); }
static int odd(int flags) { return attach(flags | 1); }
struct ops first = { .open = good }, second = { .open = odd }; //!
