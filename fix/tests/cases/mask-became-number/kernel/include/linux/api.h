#define BIT(n) (1 << (n))
struct dev { int id; };
[-void release_regions(struct dev *dev, int mask);-]{+void release_region(struct dev *dev, int bar);+}
