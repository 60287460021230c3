struct ops { int (*open)([-int-]{+long+} n); };
