#define ATOMIC 1
#define SLEEPS 2
void *take(int size, int how);
[-static inline void *grab(int size) { return take(size, ATOMIC); }
-]