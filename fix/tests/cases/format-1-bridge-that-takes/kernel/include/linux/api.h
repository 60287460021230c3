struct ops { int id; [-int (*start)(void); int (*stop)(void);-]{+int (*turn)(int on);+} };
