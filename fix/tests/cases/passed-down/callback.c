// refused: not exactly one at hand
#include <linux/api.h>
static void add(int handle) { handle_add(handle); } //!
void (*hook)(int) = add;
void open(struct file *file) { add(1); }
