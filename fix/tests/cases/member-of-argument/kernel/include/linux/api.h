struct dev { struct bus *bus; };
void go([-struct dev-]{+struct bus+} *d);
