int init_module(void);
void cleanup_module(void);
#define module_init(f)
#define module_exit(f)
