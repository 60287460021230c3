#define [-from_timer-]{+timer_owner+}(var, timer, field) \
	container_of(timer, typeof(*var), field)
