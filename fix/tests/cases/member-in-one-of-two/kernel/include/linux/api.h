struct reset_ops { int (*soft)(void); };
struct port_ops { int id; [-int (*hub_reset)(void);-]{+struct reset_ops own; struct reset_ops hub;+} };
