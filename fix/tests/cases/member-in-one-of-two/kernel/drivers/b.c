struct port_ops b_ops = { .id = 1, [-.hub_reset-]{+.hub.soft+} = b_reset };
