struct entry { int id; };
struct user_namespace { int id; };
struct mnt_idmap { int id; };
struct delegated_inode { int id; };
extern struct user_namespace init_user_ns;
{+extern struct mnt_idmap nop_mnt_idmap;+}
int remove_entry({+struct mnt_idmap *idmap, +}struct entry *entry{+, struct delegated_inode *held+});
