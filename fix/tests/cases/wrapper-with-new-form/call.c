// review: does what the old one did
#include <linux/api.h>
int hold(struct lamp *desk) { return [-lamp_hold(desk)-]{+count_up(&desk->users)+}; } //!
