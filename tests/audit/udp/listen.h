/* Shared by both servers: a UDP socket on the wildcard address, its port printed for the test. */
#define _GNU_SOURCE
#include <arpa/inet.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <unistd.h>

static int listen_everywhere(const char *port, int wants_packet_info)
{
	struct sockaddr_in local = {.sin_family = AF_INET, .sin_port = htons(atoi(port))};
	socklen_t length = sizeof local;
	int fd = socket(AF_INET, SOCK_DGRAM, 0);

	alarm(60);
	local.sin_addr.s_addr = htonl(INADDR_ANY);
	setsockopt(fd, IPPROTO_IP, IP_PKTINFO, &wants_packet_info, sizeof wants_packet_info);
	if (bind(fd, (struct sockaddr *)&local, sizeof local) < 0)
		exit(1);
	getsockname(fd, (struct sockaddr *)&local, &length);
	printf("%d\n", ntohs(local.sin_port));
	fflush(stdout);
	return fd;
}
