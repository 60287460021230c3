void c(struct lamp *lamp, struct lamp *cc) { [-lamp->parent = cc-]{+lamp->parent_bus = &lamp_bus+}; }
