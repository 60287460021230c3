[-void attach(int a);-]
void find(void);
