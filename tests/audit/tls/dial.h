/* Each client takes a port on loopback and a file of roots. It exits with 0 if it went on. */
#include <arpa/inet.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <unistd.h>

#define HOST "localhost"
enum { ACCEPTED = 0, REFUSED = 1, BROKEN = 2 };

static inline int dial(const char *port)
{
    struct sockaddr_in peer = {.sin_family = AF_INET, .sin_port = htons(atoi(port))};
    int fd = socket(AF_INET, SOCK_STREAM, 0);
    /* A client that is stuck must not hold up the tests. */
    alarm(60);
    peer.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
    if (connect(fd, (struct sockaddr *)&peer, sizeof peer) != 0)
        exit(BROKEN);
    return fd;
}
