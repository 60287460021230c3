struct hrtimer { int (*function)(struct hrtimer *); };
[-void hrtimer_setup(struct hrtimer *t, int (*f)(struct hrtimer *), int clock, int mode);-]{+void hrtimer_init(struct hrtimer *t, int clock, int mode);+}
