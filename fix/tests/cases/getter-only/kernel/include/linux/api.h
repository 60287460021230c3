struct dev { void *[-priv-]{+__priv+}; struct dev *up; };
struct other { void *priv; };
void *get(struct dev *d);
void set(struct dev *d, void *p);
