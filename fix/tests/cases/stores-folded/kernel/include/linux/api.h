struct timespec64 { long tv_sec; long tv_nsec; };
struct inode { long i_size; [-struct timespec64 i_mtime;-] };
long timespec64_to_ns(const struct timespec64 *time);
long next(void);
void dirty(struct inode *inode);
static inline long twice(long n) { return 2 * n; }
{+void inode_set_mtime(struct inode *inode, long seconds, long rest);
void inode_set_mtime_to_ts(struct inode *inode, struct timespec64 time);
struct timespec64 inode_get_mtime(struct inode *inode);
long inode_get_mtime_sec(struct inode *inode);
long inode_get_mtime_nsec(struct inode *inode);+}
