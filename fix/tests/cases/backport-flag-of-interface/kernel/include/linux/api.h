#define OPEN_LOUD 0x01
[-#define OPEN_QUIET 0x02
-]int open_dev(int flags);
