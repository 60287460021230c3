// review: `file` is a new parameter
#include <linux/api.h>
static void add(int handle{+, struct file *file+});
static void add_first([-void-]{+struct file *file+}) { add(0{+, file+}); }
static void add(int handle{+, struct file *file+})
{
	handle_add(handle{+, file+}); //!
	handle_add(handle + 1{+, file+}); //!
}
void open(struct file *opened) { add_first({+opened+}); add(5{+, opened+}); }
