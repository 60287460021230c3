// unreached: a copy for the kernel in the stream that has no callback for it.
#include <linux/platform_device.h>
#include <sound/core.h>
#include <sound/pcm.h>
#include <sound/pcm_params.h>
#include "example.h"

static int start(struct snd_pcm_substream *stream)
{
	stream->runtime->hw = (struct snd_pcm_hardware){
		.info = SNDRV_PCM_INFO_INTERLEAVED, .formats = SNDRV_PCM_FMTBIT_U8,
		.rates = SNDRV_PCM_RATE_8000, .rate_min = 8000, .rate_max = 8000,
		.channels_min = 1, .channels_max = 1, .buffer_bytes_max = 8192,
		.period_bytes_min = 4096, .period_bytes_max = 4096, .periods_min = 2, .periods_max = 2,
	};
	return 0;
}

static int set_up(struct snd_pcm_substream *stream, struct snd_pcm_hw_params *params)
{
	say("new %d", snd_pcm_lib_alloc_vmalloc_buffer(stream, params_buffer_bytes(params)));
	say("kept %d", snd_pcm_lib_alloc_vmalloc_buffer(stream, 1));
	say("page %d", snd_pcm_lib_get_vmalloc_page(stream, 4097) ==
		       vmalloc_to_page(stream->runtime->dma_area + 4096));
	return 0;
}

static int nothing(struct snd_pcm_substream *stream)
{
	return 0;
}

static int trigger(struct snd_pcm_substream *stream, int command)
{
	return 0;
}

static snd_pcm_uframes_t position(struct snd_pcm_substream *stream)
{
	return 0;
}

static int from_user(struct snd_pcm_substream *stream, int channel, unsigned long pos,
		     void __user *data, unsigned long bytes)
{
	char text[8] = "";

	say("user: %lu left", copy_from_user(text, data, bytes));
	say("%s at %lu", text, pos);
	return 0;
}

static int from_kernel(struct snd_pcm_substream *stream, int channel, unsigned long pos, void *data,
		       unsigned long bytes)
{
	say("kernel: %.*s at %lu", (int)bytes, (char *)data, pos);
	return 0;
}

static const struct snd_pcm_ops ops = {
	.open = start,
	.close = nothing,
	.hw_params = set_up,
	.hw_free = snd_pcm_lib_free_vmalloc_buffer,
	.prepare = nothing,
	.trigger = trigger,
	.pointer = position,
	.copy_user = from_user,
	.copy_kernel = from_kernel,
};

static void play(struct snd_card *card, struct snd_pcm_substream *stream)
{
	static struct snd_pcm_hw_params params;
	char *path = kasprintf(GFP_KERNEL, "/dev/snd/pcmC%dD0p", card->number);
	struct file *file = filp_open(path, O_WRONLY, 0);

	kfree(path);
	if (!must(!IS_ERR(file), "open"))
		return;
	_snd_pcm_hw_params_any(&params);
	say("set up %d", snd_pcm_kernel_ioctl(stream, SNDRV_PCM_IOCTL_HW_PARAMS, &params));
	say("prepared %d", snd_pcm_kernel_ioctl(stream, SNDRV_PCM_IOCTL_PREPARE, NULL));
	say("wrote %ld", snd_pcm_lib_write(stream, to_user("outer", 5), 5));
	say("wrote %ld", snd_pcm_kernel_write(stream, "inner", 5));
	fput(file);
}

static void run(void)
{
	struct platform_device *parent = platform_device_register_simple("buffers", -1, NULL, 0);
	struct snd_card *card;
	struct snd_pcm *pcm;

	must(!snd_card_new(&parent->dev, -1, "buffers", THIS_MODULE, 0, &card), "make a card");
	must(!snd_pcm_new(card, "buffers", 0, 1, 0, &pcm), "make a stream");
	snd_pcm_set_ops(pcm, SNDRV_PCM_STREAM_PLAYBACK, &ops);
	must(!snd_card_register(card), "register");
	play(card, pcm->streams[SNDRV_PCM_STREAM_PLAYBACK].substream);
	snd_card_free_when_closed(card);
	platform_device_unregister(parent);
}
EXAMPLE(run);
