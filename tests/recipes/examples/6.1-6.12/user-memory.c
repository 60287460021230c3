#include <linux/backing-dev.h>
#include <linux/uio.h>
#include "example.h"

static void run(void)
{
	struct iovec parts[] = { { to_user("one", 4), 3 }, { to_user("three", 6), 5 } };
	struct dentry *folder = scratch_folder();
	unsigned int flags = FOLL_WRITE | FOLL_TOUCH;
	struct iov_iter iter;
	struct page *page;

	iov_iter_init(&iter, READ, parts, 2, 8);
	current->backing_dev_info = inode_to_bdi(d_inode(folder));
	iov_iter_advance(&iter, 4);
	current->backing_dev_info = NULL;
	say("in a part of %zu", iter.iov->iov_len);
	flags |= FOLL_TOUCH;
	say("got %d", get_user_pages_fast((unsigned long)parts[1].iov_base, 1, flags & FOLL_WRITE, &page));
	say("%s", (char *)page_address(page));
	put_page(page);
	debugfs_remove(folder);
}
EXAMPLE(run);
