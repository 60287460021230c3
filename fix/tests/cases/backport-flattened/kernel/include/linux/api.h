[-struct resets { int (*soft)(void); };
-]struct ops { [-struct resets reset;-]{+int (*soft)(void);+} };
