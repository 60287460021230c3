long a([-char *a, -]int b) { return b; }
struct ops o = { .[-ioctl-]{+unlocked_ioctl+} = a };
