void go([-struct dev-]{+struct node+} *d);
struct node *node(struct dev *d);
