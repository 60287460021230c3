// refused: may mean the opposite
#include <linux/api.h>
void start(void) { link_set(LINK_EOT); } //!
