struct dentry { int n; };
struct file { int n; };
struct ops { int (*tmpfile)([-struct dentry-]{+struct file+} *d); };
void make([-struct dentry-]{+struct file+} *d);
{+int finish(struct file *f);+}
