void warn(void);
void show_pin(int pin, int how);
[-#ifdef CONFIG_PINS
static inline void show(int pin) { show_pin(pin, 0); }
#else
static inline void show(int pin) { warn(); }
#endif
-]