#include <stdio.h>
int main(void) { return old(1, 2); }
