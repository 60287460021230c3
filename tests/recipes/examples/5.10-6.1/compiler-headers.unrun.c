// flags: -ffreestanding
/* The compiler's 64-bit types clash with the kernel's, so this module includes none of its headers. */
#include <stdbool.h>
#include <stdint.h>

bool is_full(uint8_t level);

bool is_full(uint8_t level)
{
	return level == 255 ? true : false;
}

static const char licence[] __attribute__((used, section(".modinfo"))) = "license=GPL";
