// exact
#include <linux/api.h>
int f(struct card *c) { return [-card_set_mask(c, 7)-]{+dma_set_mask(&c->dev, 7)+}; } //!
