// A made-up driver with a site for each pattern of the differential benchmark, and near misses.
#include <linux/platform_device.h>

#define DEMO_READY(demo) (readl((demo)->base) & BIT(3))

struct demo {
	struct device *dev;
	const struct demo_ops *ops;
	struct mutex lock;
	struct list_head queue;
	struct work_struct work;
	void __iomem *base;
	unsigned long flags, deadline;
	u8 table[8];
};

static void demo_reset(struct demo *demo, int hard)
{
	struct demo_request *request;
	unsigned long flags;
	int i;

	spin_lock_irqsave(&demo->lock, flags);
	for (i = 0; i < ARRAY_SIZE(demo->table); i++)
		demo->table[i] = hard ? demo->table[0] : 0;
	for (i = 1; i < 4; i++)
		demo->flags |= 1 << i;
	list_for_each_entry(request, &demo->queue, link) {
		kfree(request->data); /* not kfree(request) */
	}
	spin_unlock_irqrestore(&demo->lock, flags);
	memset(demo->table, 0xff, ARRAY_SIZE(demo->table));
	udelay(10);
	udelay(hard);
}

static void demo_work(struct work_struct *work)
{
	struct demo *demo = container_of(work, struct demo, work);

	demo->deadline = jiffies + msecs_to_jiffies(20);
	demo->ops->notify(demo, ARRAY_SIZE(demo->table), (unsigned long)work);
	dev_dbg(demo->dev, "%s: kfree(x)\n", __func__);
	dev_dbg(demo->dev, "done\n");
}

static int demo_resume(struct device *dev)
{
	struct demo *demo = dev_get_drvdata(dev);
	int status;

	mutex_lock(&demo->lock);
#ifdef CONFIG_DEMO_WIDE
	status = readl(demo->base + 4);
#else
	status = readw(demo->base +
		       2);
#endif
	if (dev->parent == NULL)
		memset(demo, 0, sizeof(*demo));
	else
		memset(demo->table, 0, sizeof(struct demo));
	mutex_unlock(&demo->lock);
	return status;
}

static int __init demo_probe(struct platform_device *pdev)
{
	struct demo *demo;
	int error;

	demo = devm_kzalloc(&pdev->dev, sizeof(*demo), GFP_KERNEL);
	if (!demo)
		return -ENOMEM;
	demo->base = of_iomap(pdev->dev.of_node, 0);
	if (IS_ERR(demo->base))
		return PTR_ERR(demo->base);
	mutex_init(&demo->lock);
	platform_set_drvdata(pdev, demo);
	error = demo_resume(&pdev->dev);
	if (error < 0)
		goto fail;
	return 0;
fail:
	dev_err(&pdev->dev, "failed: %d\n", error);
	return -EIO;
}

static const struct of_device_id demo_ids[] = {
	{ .compatible = "example,demo" },
	{ .data = demo_work, .compatible = "example,demo2" },
	{ }
};

static struct platform_driver demo_driver = {
	.driver = {
		.of_match_table = demo_ids,
		.name = "demo",
	},
	.probe = demo_probe,
};
module_platform_driver(demo_driver);
