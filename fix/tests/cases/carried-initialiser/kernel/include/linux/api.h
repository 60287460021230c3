struct lamp { int a; int b; int c; {+int users;+} };
[-static inline void lamp_init(struct lamp *l) { l->a = 0; l->b = 0; l->c = 0; }-]
