#include <net/bluetooth/bluetooth.h>
#include <net/bluetooth/hci_core.h>
#include "example.h"

static void run(void)
{
	DECLARE_BITMAP(quirks, 64) = { };

	set_bit(HCI_QUIRK_VALID_LE_STATES, quirks);
	say("%d", test_bit(HCI_QUIRK_VALID_LE_STATES, quirks));
	clear_bit(HCI_QUIRK_VALID_LE_STATES, quirks);
	say("%d", test_bit(HCI_QUIRK_VALID_LE_STATES, quirks));
}
EXAMPLE(run);
