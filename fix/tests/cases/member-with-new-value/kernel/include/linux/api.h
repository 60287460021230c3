struct device { struct node *node; };
struct config { int a; [-struct node *node;-] struct handle *handle; };
struct handle *dev_handle(struct device *dev);
