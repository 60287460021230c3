struct [-plat-]{+other+} x = { .[-add-]{+probe+} = 1 };
