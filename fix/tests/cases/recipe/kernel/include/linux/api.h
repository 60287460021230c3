[-unsigned long strlcpy(char *to, const char *from, unsigned long size);-]
long strscpy(char *to, const char *from, unsigned long size);
