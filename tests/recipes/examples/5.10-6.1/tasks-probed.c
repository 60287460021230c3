#include <linux/kprobes.h>
#include <linux/shrinker.h>
#include "example.h"

static struct task_struct *loader;
static struct kretprobe probe;

static int returned(struct kretprobe_instance *instance, struct pt_regs *registers)
{
	if (instance->task == loader)
		say("own probe %d, on processor %u", instance->rp == &probe, loader->cpu);
	return 0;
}

static struct kretprobe probe = { .handler = returned, .kp.symbol_name = "filp_open" };

static unsigned long count(struct shrinker *shrinker, struct shrink_control *control)
{
	return SHRINK_EMPTY;
}

static struct shrinker shrinker = { .count_objects = count, .seeks = DEFAULT_SEEKS };

static void run(void)
{
	loader = current;
	must(!register_kretprobe(&probe), "probe");
	filp_open("/none", O_RDONLY, 0);
	unregister_kretprobe(&probe);
	say("shrinker %d", register_shrinker(&shrinker));
	unregister_shrinker(&shrinker);
}
EXAMPLE(run);
