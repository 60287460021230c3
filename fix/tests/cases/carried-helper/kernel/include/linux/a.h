/* Another subsystem's function of the same name, which the carried code must not include. */
void step(long other);
