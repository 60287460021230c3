// exact
#include <linux/api.h>
IMPORT([-DMA-]{+"DMA"+}); //!
