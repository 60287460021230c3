{+typedef struct { unsigned long f; } flags_t;
+}struct dev { [-unsigned long-]{+flags_t+} flags; };
