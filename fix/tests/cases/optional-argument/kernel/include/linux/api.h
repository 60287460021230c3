#define USUAL 1
#define URGENT 2
void *allocate(int size, int flags);
[-#define second(a, b, ...) b
#define or_usual(...) second(, ##__VA_ARGS__, USUAL)
#define new_object(p, ...) ({ allocate(sizeof(p), or_usual(__VA_ARGS__)); })-]
