[-void led_blink(void);-]
