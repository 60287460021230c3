[-static int a_poll(void) { return 1; }
-]struct ops o = { .open = a, [-.poll = a_poll,-] };
