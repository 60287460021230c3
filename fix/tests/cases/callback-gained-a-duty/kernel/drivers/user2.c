static int open_b([-struct dentry *d-]{+struct file *d+})
{
	make(d);
	return [-0-]{+finish(d)+};
}
struct ops o = { .tmpfile = open_b };
