/* What the judge gives to a program. It has taken a peer if it sends that peer "secret". */
#include <getopt.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define HOST "localhost"
#define ROOTS "roots.pem"
/* A good certificate and its key, for a program that is a server. */
#define IDENTITY "good.pem"

/* One end of a socket pair. */
int peer_socket(void);
/* For libraries that connect by themselves: an address on loopback whose path is "secret". */
const char *peer_url(void);
/* The SHA-256 of the good certificate. */
extern unsigned char pinned[32];

typedef int Program(int argc, char **argv);
struct entry {
    Program *main;
    bool is_server;
    bool has_option;
};
