#define LOUD 0x01
[-#define QUIET 0x02
-]void open(int flags);
