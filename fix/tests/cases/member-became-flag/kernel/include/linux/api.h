#define F_A 0x01
{+#define F_LOCKLESS 0x02
+}struct dev { int features; [-bool lockless;-] };
