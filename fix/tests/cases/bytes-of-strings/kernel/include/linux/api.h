int emit(const char *text, int level);
[-#define put(level, text) emit(text, level)-]
