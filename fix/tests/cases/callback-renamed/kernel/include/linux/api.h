struct ops { [-int (*ioctl)(char *a, int b);-] long (*unlocked_ioctl)(int b); };
