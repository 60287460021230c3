struct lamp_driver c_driver = { .id = 1{+, LAMP_DRIVER_OPS+} };
void c(int cc) { [-lamp_setup-]{+lamp_client_setup+}(cc); }
