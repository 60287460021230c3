struct entry { const char *name; };
int enrol(const char *path, struct entry *table, int flags);
