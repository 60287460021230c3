#define NORMAL 1
#define FORCED 2
struct dev { int mode; };
void enable(struct dev *d[-, int mode-]);
