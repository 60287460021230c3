struct ack { int n; };
struct ops { int (*set)(int n, [-const char *key-]{+struct ack *ack+}); };
