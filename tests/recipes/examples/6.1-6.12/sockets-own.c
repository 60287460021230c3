#include <linux/net.h>
#include <net/sock.h>
#include "example.h"

/* Both take the data as it comes, and the second is there only to spare a copy. */
static int send(struct socket *socket, struct msghdr *message, size_t size)
{
	char text[8] = "";

	must(copy_from_iter_full(text, size, &message->msg_iter), "read the data");
	say("%s", text);
	return size;
}

static ssize_t send_page(struct socket *socket, struct page *page, int offset, size_t size, int flags)
{
	say("%.*s", (int)size, (char *)page_address(page) + offset);
	return size;
}

static int send_own_page(struct sock *sk, struct page *page, int offset, size_t size, int flags)
{
	return -EOPNOTSUPP;
}

static const struct proto_ops operations = { .sendmsg = send, .sendpage = send_page };
static struct proto protocol = { .name = "own", .sendpage = send_own_page };

static void run(void)
{
	struct page *page = alloc_page(GFP_KERNEL);
	struct socket *socket;

	must(!sock_create_kern(&init_net, AF_UNIX, SOCK_DGRAM, 0, &socket), "make a socket");
	strcpy(page_address(page), "one two");
	{
		const struct proto_ops *usual = socket->ops;

		socket->ops = &operations;
		say("%s sent %d", protocol.name, kernel_sendpage(socket, page, 4, 3, 0));
		socket->ops = usual;
	}
	sock_release(socket);
	put_page(page);
}
EXAMPLE(run);
