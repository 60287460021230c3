#include <linux/fs.h>
#include <linux/posix_acl_xattr.h>
#include <linux/xattr.h>
#include "example.h"

static void run(void)
{
	const struct xattr_handler *handlers[] = {
		&posix_acl_access_xattr_handler, &posix_acl_default_xattr_handler
	};

	say("%s %s", handlers[0]->name, handlers[1]->name);
}
EXAMPLE(run);
