struct ops { int (*open)(void); [-int (*poll)(void);-] };
