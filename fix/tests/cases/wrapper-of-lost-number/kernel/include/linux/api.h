[-#define BIT_CACHE 8
#define has_cache(d) test(BIT_CACHE, d)
-]#define BIT_POLL [-9-]{+8+}
int test(int bit, void *d);
