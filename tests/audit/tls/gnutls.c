#include "dial.h"
#include <gnutls/gnutls.h>

static int pick(gnutls_session_t session, const gnutls_datum_t *issuers, int issuer_count,
                const gnutls_pk_algorithm_t *kinds, int kind_count, gnutls_retr2_st *own)
{
    unsigned status;
    own->ncerts = 0;
    return gnutls_certificate_verify_peers3(session, HOST, &status) < 0 || status ? -1 : 0;
}

int main(int argc, char **argv)
{
    gnutls_certificate_credentials_t credentials;
    gnutls_session_t session;
    unsigned status;
    gnutls_certificate_allocate_credentials(&credentials);
    gnutls_certificate_set_x509_trust_file(credentials, argv[2], GNUTLS_X509_FMT_PEM);
    gnutls_init(&session, GNUTLS_CLIENT);
    gnutls_set_default_priority(session);
    gnutls_credentials_set(session, GNUTLS_CRD_CERTIFICATE, credentials);
    int fd = dial(argv[1]);
    gnutls_transport_set_int(session, fd);
    BEFORE
    if (gnutls_handshake(session) < 0)
        return REFUSED;
    AFTER
    return ACCEPTED;
}
