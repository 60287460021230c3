// review: how they test the result
#include <linux/api.h>
int start(void) { return ![-lamp_create-]{+lamp_register+}(1); } //!
