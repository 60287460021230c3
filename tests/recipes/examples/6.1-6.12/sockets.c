#include <linux/in.h>
#include <linux/net.h>
#include <net/sock.h>
#include "example.h"

static void run(void)
{
	struct sockaddr_in self = { AF_INET, htons(4000), { htonl(INADDR_LOOPBACK) } };
	struct page *page = alloc_page(GFP_KERNEL);
	struct msghdr message = { };
	struct socket *socket;
	char text[16] = "";
	struct kvec room = { text, sizeof(text) - 1 };

	if (!must(!sock_create_kern(&init_net, AF_INET, SOCK_DGRAM, 0, &socket), "make a socket"))
		return;
	strcpy(page_address(page), "one two three");
	must(!kernel_bind(socket, (struct sockaddr *)&self, sizeof(self)), "bind");
	say("unconnected %d", kernel_sendpage(socket, page, 0, 3, 0));
	kernel_connect(socket, (struct sockaddr *)&self, sizeof(self), 0);
	say("sent %d", kernel_sendpage(socket, page, 8, 5, MSG_MORE));
	say("sent %d", kernel_sendpage(socket, page, 3, 4, 0));
	say("received %d", kernel_recvmsg(socket, &message, &room, 1, room.iov_len, 0));
	say("%s", text);
	sock_release(socket);
	put_page(page);
}
EXAMPLE(run);
