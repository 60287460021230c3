#include <sound/soc.h>
#include "example.h"

static struct snd_soc_component component;
static struct snd_soc_dai own = { .component = &component };

static void show(struct snd_soc_dai *dai)
{
	say("playing %u", dai->stream_active[SNDRV_PCM_STREAM_PLAYBACK]);
	say("recording %u", dai->stream_active[SNDRV_PCM_STREAM_CAPTURE]);
}

static void run(void)
{
	show(&own);
	snd_soc_dai_action(&own, SNDRV_PCM_STREAM_CAPTURE, 2);
	show(&own);
}
EXAMPLE(run);
