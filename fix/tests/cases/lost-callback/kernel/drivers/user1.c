struct ops o = { .open = a, [-.poll = helper,-] };
