#include <linux/[-led-]{+tool+}.h>
int c;
