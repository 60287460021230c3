/* It needs a socket for headphones. */
#include <sound/soc.h>
#include "example.h"

int add_jacks(struct snd_soc_card *card, struct snd_soc_jack *jacks, struct snd_soc_jack_pin *pin);

int add_jacks(struct snd_soc_card *card, struct snd_soc_jack *jacks, struct snd_soc_jack_pin *pin)
{
	return snd_soc_card_jack_new(card, "plain", 1, jacks, NULL, 0) ?:
	       snd_soc_card_jack_new(card, "pinned", 1, jacks + 1, pin, 1);
}
