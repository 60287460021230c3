void kfree(void *p);
