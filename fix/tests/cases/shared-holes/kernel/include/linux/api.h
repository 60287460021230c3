struct ops { [-int (*open)(int flags);-]{+int (*start)(int flags, long cookie);+} };
[-int attach(int flags);-]{+int attach_with(int flags, long cookie);+}
[-void forget(void);-]{+void forget_all(void);+}
