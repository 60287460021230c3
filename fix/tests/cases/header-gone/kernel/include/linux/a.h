[-int get(void);-]
