struct [-plat-]{+config+} { int a; };
