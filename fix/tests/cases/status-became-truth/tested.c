// review: does not return what
#include <linux/api.h>
int start(void) { return [-lamp_claim_mode-]{+lamp_claim+}(1); } //!
