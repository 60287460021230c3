#include <linux/sysctl.h>
#include <net/net_namespace.h>
#include "example.h"

static int level = 3;

static struct ctl_table leaves[] = {
	{ .procname = "level", .data = &level, .maxlen = sizeof(int), .mode = 0644, .proc_handler = proc_dointvec },
	{ }
};

static struct ctl_table nothing[] = {
	{ }
};

static struct ctl_table mixed[] = {
	{ .procname = "first", .data = &level, .maxlen = sizeof(int), .mode = 0444, .proc_handler = proc_dointvec },
	{ .procname = "inner", .mode = 0555, .child = leaves },
	{ .procname = "empty", .mode = 0555, .child = nothing },
	{ .procname = "last", .data = &level, .maxlen = sizeof(int), .mode = 0600, .proc_handler = proc_dointvec },
	{ }
};

static struct ctl_table root[] = {
	{ .procname = "example", .mode = 0555, .child = mixed },
	{ }
};

static struct ctl_table flat[] = {
	{ .procname = "level", .data = &level, .maxlen = sizeof(int), .mode = 0644, .proc_handler = proc_dointvec },
	{ }
};

static struct ctl_table of_network[] = {
	{ .procname = "level", .data = &level, .maxlen = sizeof(int), .mode = 0644, .proc_handler = proc_dointvec },
	{ }
};

static const struct ctl_path path[] = { { .procname = "example" }, { .procname = "path" }, { } };

static void run(void)
{
	struct ctl_table *pointer = leaves;
	struct ctl_table_header *headers[] = {
		register_sysctl_table(root),
		register_sysctl_paths(path, leaves),
		register_sysctl("example/flat", flat),
		register_sysctl("example/pointer", pointer),
	};
	struct ctl_table_header *network = register_net_sysctl(&init_net, "net/flat", of_network);
	struct ctl_table_header *copied = register_net_sysctl(&init_net, "net/pointer", pointer);
	int at;

	shell("cd /proc/sys; find example net/flat net/pointer | sort | xargs stat -c '%n %a'");
	shell("cd /proc/sys/example; echo 9 >inner/level; cat first last path/level");
	for (at = 0; at < ARRAY_SIZE(headers); at++)
		unregister_sysctl_table(headers[at]);
	unregister_net_sysctl_table(network);
	unregister_net_sysctl_table(copied);
	shell("ls /proc/sys | grep -c example || true");
}
EXAMPLE(run);
