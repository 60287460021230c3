struct file { int id; };
void handle_add(int handle{+, struct file *file+});
