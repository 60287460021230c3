struct ops { [-void (*enable)(struct lamp *l);-] void (*atomic_enable)(struct lamp *l, struct state *state); void (*make_copy)(void); };
