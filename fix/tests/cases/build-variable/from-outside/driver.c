// exact
int x;
