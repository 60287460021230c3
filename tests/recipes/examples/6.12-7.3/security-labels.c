#include <linux/cred.h>
#include <linux/security.h>
#include "example.h"

static void run(void)
{
	u32 id, length = 0;
	char *text = NULL;
	int status;

	security_task_getsecid_obj(current, &id);
	status = security_secid_to_secctx(id, &text, &length);
	say("%d: %.*s", status, length, text);
	if (!status)
		security_release_secctx(text, length);
}
EXAMPLE(run);
