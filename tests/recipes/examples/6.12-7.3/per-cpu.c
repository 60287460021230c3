/* None of these pointers says __percpu. */
#include <linux/percpu.h>
#include "example.h"

struct counts {
	long packets;
};

struct dial {
	struct counts *counts;
};

static int *total;

static long sum(struct counts *all)
{
	long packets = 0;
	int cpu;

	for_each_possible_cpu(cpu)
		packets += per_cpu_ptr(all, cpu)->packets;
	return packets;
}

static void run(void)
{
	struct dial dial;
	long *spare = (long *)alloc_percpu_gfp(long, GFP_ATOMIC);

	dial.counts = alloc_percpu(struct counts);
	total = alloc_percpu(int);
	this_cpu_add(dial.counts->packets, 3);
	say("sum %ld, fresh %d and %ld", sum(dial.counts), this_cpu_read(*total), this_cpu_read(*spare));
	free_percpu(dial.counts);
	free_percpu(total);
	free_percpu(spare);
}
EXAMPLE(run);
