struct port_ops a_ops = { .id = 1, [-.hub_reset-]{+.hub.soft+} = a_reset };
