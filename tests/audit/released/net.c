void dial(const char *host) {
    gethostbyname(host);
    SSL_connect(SSL_new(SSL_CTX_new(TLS_client_method())));
}
