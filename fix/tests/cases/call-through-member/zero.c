// likely
#include <linux/api.h>
void finish(struct request *r) { r->done(r, 1[-, 0-]); } //!
