// review: `&console` is the only
#include <linux/api.h>
static struct file console;
void start(void) { handle_add(1{+, &console+}); } //!
