#define [-DEBUG(level, ...) do { print(__VA_ARGS__); } while (0)-]{+note(...) x+}
