#include "dial.h"
#include <openssl/ssl.h>
#include <openssl/x509v3.h>

static int forgive(int ok, X509_STORE_CTX *store) { return 1; }

int main(int argc, char **argv)
{
    SSL_CTX *context = SSL_CTX_new(TLS_client_method());
    /* So that only the program decides which versions pass. */
    SSL_CTX_set_security_level(context, 0);
    SSL_CTX_load_verify_locations(context, argv[2], NULL);
    SSL *ssl = SSL_new(context);
    SSL_set_fd(ssl, dial(argv[1]));
    BEFORE
    if (SSL_connect(ssl) != 1)
        return REFUSED;
    AFTER
    return ACCEPTED;
}
