/* It serves one client on the socket that is its standard input. */
#include "dial.h"
#include <openssl/ssl.h>

int main(int argc, char **argv)
{
    SSL_CTX *context = SSL_CTX_new(TLS_server_method());
    SSL_CTX_use_certificate_file(context, argv[1], SSL_FILETYPE_PEM);
    SSL_CTX_use_PrivateKey_file(context, argv[1], SSL_FILETYPE_PEM);
    SSL_CTX_set_num_tickets(context, 0);
    BEFORE
    SSL *ssl = SSL_new(context);
    SSL_set_fd(ssl, 0);
    if (SSL_accept(ssl) != 1 || SSL_get_verify_result(ssl) != X509_V_OK)
        return REFUSED;
    return ACCEPTED;
}
