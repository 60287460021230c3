struct lamp_driver a_driver = { .id = 1{+, LAMP_DRIVER_OPS+} };
void a(int aa) { [-lamp_setup-]{+lamp_client_setup+}(aa); }
