#include <linux/string.h>
#include "example.h"

static void run(void)
{
	static const char *const sources[] = { "", "abc", "abcd", "abcdefghij" };
	size_t size, at;

	for (size = 0; size < 6; size += size ? 3 : 1) {
		for (at = 0; at < ARRAY_SIZE(sources); at++) {
			char to[7] = "......";
			bool gives_target = strncpy(to, sources[at], size) == to;

			say("%zu: %d, %6phN", size, gives_target, to);
		}
	}
}
EXAMPLE(run);
