struct ops { int (*open)(void); [-int (*poll)(void);-] };
int helper(void);
