/* It needs a network to join. */
#include <net/mac80211.h>
#include "example.h"

void describe(struct ieee80211_vif *vif, struct ieee80211_bss_conf *conf, struct net_device *dev);

void describe(struct ieee80211_vif *vif, struct ieee80211_bss_conf *conf, struct net_device *dev)
{
	say("%d %d %d", conf->assoc, vif->bss_conf.aid, conf->ps);
	say("%.*s %d %d", (int)conf->ssid_len, conf->ssid, conf->idle, conf->ibss_joined);
	say("%d", !!dev->ieee80211_ptr->current_bss);
	cfg80211_ch_switch_started_notify(dev, &conf->chandef, 5);
}
