#include <linux/api.h>
#include <asm/unaligned_old.h> // missing-header asm/unaligned_old.h
