/* Echoes one datagram from the address that it was sent to, as the rule's page advises. */
#include "listen.h"

int main(int argc, char **argv)
{
	int fd = listen_everywhere(argv[argc - 1], 1);
	struct sockaddr_in peer;
	char data[64];
	_Alignas(struct cmsghdr) char control[CMSG_SPACE(sizeof(struct in_pktinfo))];
	struct iovec part = {data, sizeof data};
	struct msghdr message = {&peer, sizeof peer, &part, 1, control, sizeof control, 0};

	part.iov_len = recvmsg(fd, &message, 0);
	return sendmsg(fd, &message, 0) < 0;
}
