// flags: -Werror
#include "example.h"

const static int factor = 3;

int scaled(int value)
{
	return factor * value;
}

static void run(void)
{
	say("%d", scaled(-2));
}
EXAMPLE(run);
