void sema(int *s, int n);
void mutex(int *s);
[-#define once(s) sema((s), 1)
-]