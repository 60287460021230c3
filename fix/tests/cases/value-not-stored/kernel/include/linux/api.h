struct bus { int id; };
extern struct bus lamp_bus;
struct lamp { [-struct lamp *parent;-] struct bus *parent_bus; };
