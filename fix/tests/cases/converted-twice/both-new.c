// review: taken to map no ids
#include <linux/api.h>
int f(struct entry *entry) { return remove_entry({+&nop_mnt_idmap, +}entry{+, NULL+}); } //!
