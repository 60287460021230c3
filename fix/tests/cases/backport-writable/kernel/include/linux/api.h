struct template { int n; };
void host_alloc([-const -]struct template *t);
