int older(int a);
[-#define old(a) older(a)
-]