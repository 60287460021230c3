struct task { int [-state-]{+__state+}; };
