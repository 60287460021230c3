#include <sound/memalloc.h>
#include <sound/pcm.h>
#include "example.h"

static void run(void)
{
	struct snd_dma_buffer buffer;

	say("%d", snd_dma_alloc_pages(SNDRV_DMA_TYPE_CONTINUOUS, snd_dma_continuous_data(GFP_KERNEL), 1, &buffer));
	say("%zu bytes", buffer.bytes ? PAGE_ALIGN(buffer.bytes) : 0);
	snd_dma_free_pages(&buffer);
}
EXAMPLE(run);
