int register_cache(struct cache *c{+, const char *name+});
