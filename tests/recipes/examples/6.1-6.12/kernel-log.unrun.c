/* It needs a kernel that is going down. */
#include <linux/kmsg_dump.h>
#include "example.h"

static void dump(struct kmsg_dumper *dumper, enum kmsg_dump_reason reason)
{
	say("%s", kmsg_dump_reason_str(reason));
}

struct kmsg_dumper dumper = { .dump = dump };
