struct item { int n; };
struct group { {+const +}struct item *{+const +}*items; };
