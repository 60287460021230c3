struct dev { {+const +}long flags; };
void on(struct dev *d, long f);
void off(struct dev *d, long f);
