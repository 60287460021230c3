/* It needs a radio. */
#include <net/cfg80211.h>
#include "example.h"

void switched(struct net_device *dev, struct cfg80211_chan_def *channel);

void switched(struct net_device *dev, struct cfg80211_chan_def *channel)
{
	mutex_lock(&dev->ieee80211_ptr->mtx);
	cfg80211_ch_switch_notify(dev, channel, 0);
	mutex_unlock(&dev->ieee80211_ptr->mtx);
}
