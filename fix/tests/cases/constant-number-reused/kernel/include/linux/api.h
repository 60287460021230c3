[-#define BIT_CACHE 17
-]#define BIT_POLL [-18-]{+17+}
void set(int bit);
