struct dev { int a; };
int named({+struct dev *parent, +}const char *format, ...);
