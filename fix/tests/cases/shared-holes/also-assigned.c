// refused: No rule fits the use at driver.c:4
#include <linux/api.h>
static int good(int flags) { return attach(flags); }
struct ops first = { .open = good }; //!
void swap(struct ops *ops) { ops->open = good; }
