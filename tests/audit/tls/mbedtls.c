#include "dial.h"
#include <mbedtls/net_sockets.h>
#include <mbedtls/ssl.h>
#include <sys/random.h>

static int randomise(void *unused, unsigned char *bytes, size_t size)
{
    return getrandom(bytes, size, 0) < 0;
}

int main(int argc, char **argv)
{
    mbedtls_net_context socket = {dial(argv[1])};
    mbedtls_ssl_config config;
    mbedtls_ssl_context ssl;
    mbedtls_x509_crt roots;
    mbedtls_x509_crt_init(&roots);
    mbedtls_x509_crt_parse_file(&roots, argv[2]);
    mbedtls_ssl_config_init(&config);
    mbedtls_ssl_config_defaults(&config, MBEDTLS_SSL_IS_CLIENT, MBEDTLS_SSL_TRANSPORT_STREAM,
                                MBEDTLS_SSL_PRESET_DEFAULT);
    mbedtls_ssl_conf_rng(&config, randomise, NULL);
    mbedtls_ssl_conf_ca_chain(&config, &roots, NULL);
    mbedtls_ssl_init(&ssl);
    mbedtls_ssl_setup(&ssl, &config);
    mbedtls_ssl_set_bio(&ssl, &socket, mbedtls_net_send, mbedtls_net_recv, NULL);
    BEFORE
    if (mbedtls_ssl_handshake(&ssl) != 0)
        return REFUSED;
    AFTER
    return ACCEPTED;
}
