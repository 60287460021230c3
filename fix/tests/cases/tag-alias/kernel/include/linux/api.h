struct controller { int id; };
[-#define master controller-]
