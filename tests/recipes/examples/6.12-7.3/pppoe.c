#include <linux/if_pppox.h>
#include "example.h"

/* A header, a tag of three bytes and an empty one. */
static u8 packet[] = { 0x11, 9, 0, 0, 0, 11, 1, 3, 0, 3, 'a', 0xff, 'c', 1, 1, 0, 0 };

static void run(void)
{
	struct pppoe_hdr *header = (struct pppoe_hdr *)packet;
	struct pppoe_tag *tag = header->tag;
	struct pppoe_tag *next = (struct pppoe_tag *)(tag->tag_data + ntohs(tag->tag_len));

	say("first at %td", (u8 *)header->tag - packet);
	say("type %x", ntohs(header->tag[0].tag_type));
	say("bytes %x %x", (u8)tag->tag_data[0], (u8)tag->tag_data[1]);
	tag->tag_data[2] = 'z';
	say("written %c", packet[12]);
	say("empty data at %td", (u8 *)&next->tag_data[0] - packet);
}
EXAMPLE(run);
