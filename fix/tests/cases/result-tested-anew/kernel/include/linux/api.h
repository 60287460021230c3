struct lamp { int id; };
struct lamp *[-lamp_create-]{+lamp_register+}(int id);
int is_error(void *p);
