struct port_ops c_ops = { .id = 1, [-.hub_reset-]{+.hub.soft+} = c_reset };
