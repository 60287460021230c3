// likely
#include <linux/api.h>
int f(struct entry *entry) { return remove_entry([-&init_user_ns-]{+&nop_mnt_idmap+}, entry{+, NULL+}); } //!
