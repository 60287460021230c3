void set(int a{+, int priority+});
