// review: no longer takes an argument
#include <linux/api.h>
void finish(struct request *r, long n) { r->done(r, 1[-, n-]); } //!
