struct card { struct device dev; };
int dma_set_mask(struct device *dev, long mask);
[-#ifdef CONFIG_CARD
static inline int card_set_mask(struct card *c, long mask) { return dma_set_mask(&c->dev, mask); }
#else
static inline int card_set_mask(struct card *c, long mask) { return -EIO; }
#endif-]
