struct dev { int a; };
void init(struct dev *d, void *p{+, long *l+});
