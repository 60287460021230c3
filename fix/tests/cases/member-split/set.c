// review: manage_sleep_stop
#include <linux/api.h>
void f(struct disk *disk) { disk->[-manage_stop-]{+manage_idle_stop+} = 1; } //!
