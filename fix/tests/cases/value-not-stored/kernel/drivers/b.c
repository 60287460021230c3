void b(struct lamp *lamp, struct lamp *bb) { [-lamp->parent = bb-]{+lamp->parent_bus = &lamp_bus+}; }
