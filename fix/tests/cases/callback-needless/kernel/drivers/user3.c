[-static int c_poll(void) { return 1; }
-]struct ops o = { .open = a, [-.poll = c_poll,-] };
