[-struct label { char text[8]; };
void show(struct label *label);
-]struct dev { int a; };
