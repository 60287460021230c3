struct text { int n; };
struct dev { {+const +}struct text name; };
