#include <linux/platform_device.h>
#include <sound/soc.h>
#include "example.h"

static int probe(struct snd_soc_dai *dai)
{
	say("probe");
	return 0;
}

static int remove(struct snd_soc_dai *dai)
{
	say("remove");
	return 0;
}

static int add_stream(struct snd_soc_pcm_runtime *runtime, int number)
{
	say("stream %d", number);
	return 0;
}

static int start(struct snd_pcm_substream *stream, struct snd_soc_dai *dai)
{
	return 0;
}

static const struct snd_soc_dai_ops ops = {
	.startup = start,
};

static struct snd_soc_dai_driver interface = {
	.name = "example-dai",
	.probe = probe,
	.remove = remove,
	.compress_new = add_stream,
	.ops = &ops,
};

static const struct snd_soc_component_driver component = { .name = "example" };
static struct snd_soc_dai_link_component cpu = { .dai_name = "example-dai" };
static struct snd_soc_dai_link_component codec = {
	.name = "snd-soc-dummy", .dai_name = "snd-soc-dummy-dai",
};
static struct snd_soc_dai_link link = {
	.name = "link", .stream_name = "link", .cpus = &cpu, .num_cpus = 1, .codecs = &codec, .num_codecs = 1,
};
static struct snd_soc_card card = {
	.name = "example", .owner = THIS_MODULE, .dai_link = &link, .num_links = 1,
};

static int probe_card(struct platform_device *pdev)
{
	card.dev = &pdev->dev;
	say("component %d", devm_snd_soc_register_component(&pdev->dev, &component, &interface, 1));
	say("card %d", devm_snd_soc_register_card(&pdev->dev, &card));
	return 0;
}

static struct platform_driver driver = { .probe = probe_card, .driver.name = "speaker" };

static void run(void)
{
	struct platform_device *pdev = platform_device_register_simple("speaker", -1, NULL, 0);

	must(!platform_driver_register(&driver), "register");
	platform_driver_unregister(&driver);
	platform_device_unregister(pdev);
}
EXAMPLE(run);
