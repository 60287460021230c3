#include <linux/[-led-]{+tool+}.h>
int b;
