struct dev { int flags;{+ int pinned; int lockless;+} };
#define F_SG 0x1
[-#define F_LOCAL 0x2
#define F_FAST 0x4
-]