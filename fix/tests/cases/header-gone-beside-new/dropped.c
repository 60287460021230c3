// likely
#include <linux/api.h>
[-#include <linux/led.h> //!
-]int own;
