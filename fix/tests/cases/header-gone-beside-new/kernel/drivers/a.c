#include <linux/[-led-]{+tool+}.h>
int a;
