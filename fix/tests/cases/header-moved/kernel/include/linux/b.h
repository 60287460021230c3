{+int get(void);+}
