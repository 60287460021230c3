/* Echoes one datagram, and lets the kernel pick the source address. */
#include "listen.h"

int main(int argc, char **argv)
{
	int fd = listen_everywhere(argv[argc - 1], 0);
	struct sockaddr_in peer;
	socklen_t length = sizeof peer;
	char data[64];
	ssize_t size = recvfrom(fd, data, sizeof data, 0, (struct sockaddr *)&peer, &length);

	return sendto(fd, data, size, 0, (struct sockaddr *)&peer, length) != size;
}
