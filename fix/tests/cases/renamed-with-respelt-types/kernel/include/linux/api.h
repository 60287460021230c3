typedef PORTABLE_UINT64 u64;
typedef unsigned long u64;
[-int read_long(unsigned int at, unsigned long long *p);-]
{+int fetch_quad(unsigned int at, u64 *p);+}
