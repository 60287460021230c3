#include <linux/api.h>

#define MIN(x, y) ((x) > (y) ? (y) : (x)) // redefinition MIN

struct timespan { // redefinition timespan
	int seconds;
};

enum { SPEED_HIGH = 4 }; // redefinition SPEED_HIGH

static inline int is_ready(struct device *dev) // redefinition is_ready
{
	return !dev;
}

int checksum(const char *text) // redefinition checksum
{
	return *text;
}

void barrier(int strong) // redefinition barrier
{
}
