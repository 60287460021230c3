#include <linux/api.h>
void a(struct disk *disk) { disk->[-manage_stop-]{+manage_idle_stop+} = 1; }
