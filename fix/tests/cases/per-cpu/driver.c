// exact
#include <linux/api.h>
struct dial { struct stats {+__percpu +}*counts; };
static int {+__percpu +}*total;
static void sum(struct stats {+__percpu +}*all) { }
void f(struct dial *p)
{
	p->counts = alloc_percpu(struct stats); //!
	total = alloc_percpu(int);
	sum(p->counts);
}
