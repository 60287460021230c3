struct disk { int id; [-int manage_stop;-]{+int manage_idle_stop; int manage_sleep_stop;+} };
