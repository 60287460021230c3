[-void old(int a);-]
int other;
