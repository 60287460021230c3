void go([-int a, struct dev *d-]{+struct dev *d, int a+});
