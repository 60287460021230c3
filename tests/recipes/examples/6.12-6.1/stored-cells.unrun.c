/* It needs a device tree. */
#include <linux/nvmem-provider.h>
#include "example.h"

struct nvmem_config fuses = { .name = "fuses", .add_legacy_fixed_of_cells = true };
