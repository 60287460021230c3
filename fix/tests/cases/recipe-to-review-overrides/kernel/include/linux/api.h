[-int peek(void);-]
int borrow(void);
int take(void);
