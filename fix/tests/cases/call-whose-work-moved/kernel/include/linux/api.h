[-void attach(int a);-]
void find(void);
void connect(void);
