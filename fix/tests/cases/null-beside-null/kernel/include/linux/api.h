void walk(int *pre, {+long *post, +}struct dev *data);
