/* Runs each program against each certificate, and prints a line for each: 1 where it was taken. */
#include "peer.h"
#include <arpa/inet.h>
#include <netinet/tcp.h>
#include <openssl/pem.h>
#include <openssl/ssl.h>
#include <openssl/x509v3.h>
#include <poll.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

enum { GOOD, SELF_SIGNED, UNTRUSTED, UNTRUSTED_ROOT, EXPIRED, MISNAMED, ABSENT, OLD, KINDS };
enum { DAY = 86400, PATIENCE = 60 };

extern struct entry programs[];
unsigned char pinned[32];
static int pair[2], listener;
static char url[64];
static SSL_CTX *contexts[KINDS];

int peer_socket(void) { return pair[1]; }
const char *peer_url(void) { return url; }

struct identity {
    X509 *certificate;
    EVP_PKEY *key;
};

/* With no `names` it is an authority's, and with no `issuer` it signs itself. */
static struct identity issue(const char *name, const char *names, struct identity *issuer, int days)
{
    static long serial;
    struct identity made = {X509_new(), EVP_EC_gen("P-256")};
    X509 *it = made.certificate;
    issuer = issuer ? issuer : &made;
    X509_set_version(it, X509_VERSION_3);
    ASN1_INTEGER_set(X509_get_serialNumber(it), ++serial);
    X509_gmtime_adj(X509_getm_notBefore(it), -9 * DAY);
    X509_gmtime_adj(X509_getm_notAfter(it), days * DAY);
    X509_set_pubkey(it, made.key);
    X509_NAME_add_entry_by_txt(X509_get_subject_name(it), "CN", MBSTRING_ASC,
                               (const unsigned char *)name, -1, -1, 0);
    X509_set_issuer_name(it, X509_get_subject_name(issuer->certificate));
    X509_add_ext(it, names ? X509V3_EXT_conf_nid(NULL, NULL, NID_subject_alt_name, names)
                           : X509V3_EXT_conf_nid(NULL, NULL, NID_basic_constraints, "critical,CA:TRUE"), -1);
    X509_sign(it, issuer->key, EVP_sha256());
    return made;
}

static void save(const char *path, X509 *certificate, EVP_PKEY *key)
{
    FILE *file = fopen(path, "w");
    PEM_write_X509(file, certificate);
    if (key)
        PEM_write_PrivateKey(file, key, NULL, NULL, 0, NULL, NULL);
    fclose(file);
}

static void make_certificates(void)
{
    const char *names = "DNS:" HOST ",IP:127.0.0.1";
    struct identity root = issue("root", NULL, NULL, 2), stranger = issue("stranger", NULL, NULL, 2);
    struct identity all[KINDS] = {
        [GOOD] = issue(HOST, names, &root, 2),
        [SELF_SIGNED] = issue(HOST, names, NULL, 2),
        [UNTRUSTED] = issue(HOST, names, &stranger, 2),
        [UNTRUSTED_ROOT] = issue(HOST, names, &stranger, 2),
        [EXPIRED] = issue(HOST, names, &root, -2),
        /* It starts as the right name does, so that a comparison of prefixes takes it. */
        [MISNAMED] = issue(HOST ".invalid", "DNS:" HOST ".invalid", &root, 2),
    };
    all[OLD] = all[GOOD];
    save(ROOTS, root.certificate, NULL);
    save(IDENTITY, all[GOOD].certificate, all[GOOD].key);
    X509_digest(all[GOOD].certificate, EVP_sha256(), pinned, NULL);
    for (int kind = 0; kind < KINDS; kind++) {
        SSL_CTX *context = contexts[kind] = SSL_CTX_new(TLS_method());
        SSL_CTX_set_security_level(context, 0);
        SSL_CTX_set_num_tickets(context, 0);
        if (kind != ABSENT) {
            SSL_CTX_use_certificate(context, all[kind].certificate);
            SSL_CTX_use_PrivateKey(context, all[kind].key);
        }
    }
    SSL_CTX_add1_chain_cert(contexts[UNTRUSTED_ROOT], stranger.certificate);
    SSL_CTX_set_max_proto_version(contexts[OLD], TLS1_1_VERSION);
}

static void listen_on_loopback(void)
{
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    socklen_t size = sizeof address;
    listener = socket(AF_INET, SOCK_STREAM | SOCK_NONBLOCK, 0);
    setsockopt(listener, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
    if (bind(listener, (struct sockaddr *)&address, size) || listen(listener, 8))
        abort();
    getsockname(listener, (struct sockaddr *)&address, &size);
    snprintf(url, sizeof url, "https://127.0.0.1:%d/secret", ntohs(address.sin_port));
}

static bool takes(struct entry *program, int kind, bool with_option)
{
    if (socketpair(AF_UNIX, SOCK_STREAM, 0, pair))
        abort();
    pid_t child = fork();
    if (child == 0) {
        alarm(PATIENCE);
        close(pair[0]);
        dup2(STDERR_FILENO, STDOUT_FILENO);
        if (with_option)
            setenv("TLS_OPTION", "1", 1);
        _exit(program->main(1 + with_option, (char *[]){"program", with_option ? "-x" : NULL, NULL}));
    }
    close(pair[1]);
    int dialled = -1, fd = pair[0], status;
    if (!program->is_server) {
        poll((struct pollfd[]){{listener, POLLIN}, {pair[0], POLLIN}}, 2, -1);
        dialled = accept(listener, NULL, NULL);
        fd = dialled < 0 ? fd : dialled;
    }
    char heard[512] = "";
    SSL *ssl = SSL_new(contexts[kind]);
    SSL_set_fd(ssl, fd);
    if ((program->is_server ? SSL_connect(ssl) : SSL_accept(ssl)) == 1)
        SSL_read(ssl, heard, sizeof heard - 1);
    SSL_free(ssl);
    kill(child, SIGKILL);
    waitpid(child, &status, 0);
    /* A program that hangs would pass for one that refuses. */
    if (WIFSIGNALED(status) && WTERMSIG(status) == SIGALRM)
        abort();
    /* Some libraries dial again after a failure. */
    for (close(pair[0]); dialled >= 0; dialled = accept(listener, NULL, NULL))
        close(dialled);
    return strstr(heard, "secret");
}

/* With an argument, it tries a peer that speaks only TLS 1.1 too. */
int main(int argc, char **argv)
{
    signal(SIGPIPE, SIG_IGN);
    make_certificates();
    listen_on_loopback();
    for (struct entry *program = programs; program->main; program++) {
        char line[2 * KINDS + 2] = "", *end = line;
        for (int with_option = 0; with_option <= program->has_option; with_option++, *end++ = ' ')
            for (int kind = 0; kind < KINDS; kind++) {
                bool is_skipped = kind == (program->is_server ? MISNAMED : ABSENT) || (kind == OLD && argc < 2);
                *end++ = !is_skipped && takes(program, kind, with_option) ? '1' : '0';
            }
        dprintf(STDOUT_FILENO, "%s\n", line);
    }
}
