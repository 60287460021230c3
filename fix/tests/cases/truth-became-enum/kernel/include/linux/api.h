typedef _Bool bool;
{+enum kind { PLAIN, INDEXED, MAPPED };+}
int detect([-bool-]{+enum kind+} *kind);
