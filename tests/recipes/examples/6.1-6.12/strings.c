#include <linux/string.h>
#include "example.h"

static void run(void)
{
	static const char *const sources[] = { "", "abc", "abcd", "abcdefghij" };
	size_t size, at;

	for (size = 0; size < 6; size += size ? 3 : 1) {
		for (at = 0; at < ARRAY_SIZE(sources); at++) {
			char to[6] = "......";
			size_t length = strlcpy(to, sources[at], size);

			say("%zu: %zu, %*phN", size, length, (int)min(size, strlen(sources[at]) + 1), to);
		}
	}
}
EXAMPLE(run);
