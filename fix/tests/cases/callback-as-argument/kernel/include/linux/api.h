typedef void (*hook_t)({+const +}struct dev *d);
void hook(hook_t run);
