void a(struct lamp *lamp, struct lamp *aa) { [-lamp->parent = aa-]{+lamp->parent_bus = &lamp_bus+}; }
