struct info { int index; int mode; int masks; };
{+struct kernel_info { int index; int mode; long masks[2]; };
+}struct ops { int (*get)(struct [-info-]{+kernel_info+} *info); };
