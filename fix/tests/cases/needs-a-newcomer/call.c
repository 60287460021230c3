// review: LAMP_DRIVER_OPS
#include <linux/api.h>
void start(void) { [-lamp_setup-]{+lamp_client_setup+}(1); } //!
