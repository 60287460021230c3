#define __percpu
#define alloc_percpu(type) (type __percpu *)grab(sizeof(type))
void *grab(int size);
