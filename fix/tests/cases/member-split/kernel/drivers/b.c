#include <linux/api.h>
void b(struct disk *disk) { disk->[-manage_stop-]{+manage_idle_stop+} = 1; }
