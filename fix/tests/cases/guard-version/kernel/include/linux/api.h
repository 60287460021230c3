void make([-void *owner, -]int n);
