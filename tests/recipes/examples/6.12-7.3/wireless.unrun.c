/* It needs a radio. */
#include <net/cfg80211.h>
#include "example.h"

static atomic_t counter;
static struct { u64 cookie; } stay;

static int send(struct wiphy *wiphy, struct wireless_dev *wdev, struct cfg80211_mgmt_tx_params *params,
		u64 *cookie)
{
	*cookie = (unsigned long)params->buf;
	cfg80211_mgmt_tx_status(wdev, *cookie, params->buf, params->len, true, GFP_KERNEL);
	return 0;
}

static int remain(struct wiphy *wiphy, struct wireless_dev *wdev, struct ieee80211_channel *channel,
		  unsigned int duration, u64 *cookie)
{
	*cookie = atomic_inc_return(&counter);
	stay.cookie = *cookie;
	cfg80211_ready_on_channel(wdev, stay.cookie, channel, duration, GFP_KERNEL);
	return 0;
}

const struct cfg80211_ops radio_ops = {
	.mgmt_tx = send,
	.remain_on_channel = remain,
};
