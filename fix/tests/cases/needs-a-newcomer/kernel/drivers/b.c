struct lamp_driver b_driver = { .id = 1{+, LAMP_DRIVER_OPS+} };
void b(int bb) { [-lamp_setup-]{+lamp_client_setup+}(bb); }
