[-static int b_poll(void) { return 1; }
-]struct ops o = { .open = a, [-.poll = b_poll,-] };
