struct kind { int a; };
{+extern const struct kind bus;
+}