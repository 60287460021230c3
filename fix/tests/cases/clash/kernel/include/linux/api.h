int x;
{+#define TWICE(a) ((a) * 2)
+}