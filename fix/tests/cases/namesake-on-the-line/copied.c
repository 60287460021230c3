// likely
#include <linux/api.h>
struct row { int state; };
void f(struct task *task)
{
	ROW_OF(task)->state = task->[-state-]{+__state+}; //!
}
