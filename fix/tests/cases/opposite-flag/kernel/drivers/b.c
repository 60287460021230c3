void b(void) { link_set([-LINK_EOT-]{+LINK_NO_EOT+}); }
