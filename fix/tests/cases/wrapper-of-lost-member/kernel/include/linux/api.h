struct dev { int a; [-char *text;-] };
[-#define label(d) ((d)->text)
-]