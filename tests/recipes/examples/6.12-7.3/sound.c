#include <linux/platform_device.h>
#include <sound/soc.h>
#include "example.h"

static const struct snd_soc_dapm_widget widgets[] = { SND_SOC_DAPM_OUTPUT("out") };

static bool is_same(struct snd_soc_dapm_context *one, struct snd_soc_dapm_context *other)
{
	return one == other;
}

static int probe(struct snd_soc_component *codec)
{
	struct snd_soc_dapm_context *power = snd_soc_component_get_dapm(codec);

	say("same %d, card's %d", is_same(power, &codec->dapm), is_same(power, &codec->card->dapm));
	say("%d", snd_soc_component_force_bias_level(codec, SND_SOC_BIAS_STANDBY));
	say("level %d", snd_soc_component_get_bias_level(codec));
	snd_soc_component_force_bias_level(codec, SND_SOC_BIAS_OFF);
	say("%d", snd_soc_component_disable_pin(codec, "out"));
	say("on %d", snd_soc_dapm_get_pin_status(power, "out"));
	say("%d", snd_soc_component_enable_pin(codec, "out"));
	say("on %d", snd_soc_dapm_get_pin_status(power, "out"));
	say("%d", snd_soc_component_force_enable_pin(codec, "out"));
	return 0;
}

static const struct snd_soc_component_driver component = {
	.name = "powered", .probe = probe, .dapm_widgets = widgets, .num_dapm_widgets = 1,
};
static struct snd_soc_aux_dev extra = { .dlc.name = "powered" };
static struct snd_soc_card card = {
	.name = "powered", .owner = THIS_MODULE, .aux_dev = &extra, .num_aux_devs = 1,
};

static int probe_card(struct platform_device *pdev)
{
	card.dev = &pdev->dev;
	return devm_snd_soc_register_component(&pdev->dev, &component, NULL, 0) ?:
	       devm_snd_soc_register_card(&pdev->dev, &card);
}

static struct platform_driver driver = { .probe = probe_card, .driver.name = "powered" };

static void run(void)
{
	struct platform_device *pdev = platform_device_register_simple("powered", -1, NULL, 0);

	must(!platform_driver_register(&driver), "register");
	platform_driver_unregister(&driver);
	platform_device_unregister(pdev);
}
EXAMPLE(run);
