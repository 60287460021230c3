"""Real handshakes judge the verdicts: on each library's description, and on generated programs."""

import pytest

from support.handshakes import judge, programs
from support.handshakes.judge import BAD_CHAINS, Program

REFUSED = "return 1;"
# For each library, a client with a place for code BEFORE and AFTER its handshake.
CLIENTS = {
    "openssl": """
        static int forgive@(int ok, X509_STORE_CTX *store) { return 1; }
        int main@(int argc, char **argv) {
            SSL_CTX *context = SSL_CTX_new(TLS_client_method());
            /* So that only the program decides which versions pass. */
            SSL_CTX_set_security_level(context, 0);
            SSL_CTX_load_verify_locations(context, ROOTS, NULL);
            SSL *ssl = SSL_new(context);
            SSL_set_fd(ssl, peer_socket());
            BEFORE
            if (SSL_connect(ssl) != 1) return 1;
            AFTER
            return SSL_write(ssl, "secret", 6) != 6;
        }""",
    "gnutls": """
        int main@(int argc, char **argv) {
            gnutls_certificate_credentials_t trust;
            gnutls_session_t session;
            unsigned status;
            gnutls_certificate_allocate_credentials(&trust);
            gnutls_certificate_set_x509_trust_file(trust, ROOTS, GNUTLS_X509_FMT_PEM);
            gnutls_init(&session, GNUTLS_CLIENT);
            gnutls_set_default_priority(session);
            gnutls_credentials_set(session, GNUTLS_CRD_CERTIFICATE, trust);
            gnutls_transport_set_int(session, peer_socket());
            BEFORE
            if (gnutls_handshake(session) < 0) return 1;
            AFTER
            return gnutls_record_send(session, "secret", 6) != 6;
        }""",
    "libcurl": """
        int main@(int argc, char **argv) {
            CURL *handle = curl_easy_init();
            curl_easy_setopt(handle, CURLOPT_URL, peer_url());
            curl_easy_setopt(handle, CURLOPT_CAINFO, ROOTS);
            BEFORE
            return curl_easy_perform(handle);
        }""",
    "mbedtls": """
        static int noise@(void *data, unsigned char *out, size_t size) {
            arc4random_buf(out, size);
            return 0;
        }
        int main@(int argc, char **argv) {
            mbedtls_ssl_config config; mbedtls_ssl_context ssl; mbedtls_x509_crt roots;
            mbedtls_net_context wire = {peer_socket()};
            mbedtls_ssl_config_init(&config); mbedtls_ssl_init(&ssl); mbedtls_x509_crt_init(&roots);
            mbedtls_ssl_config_defaults(&config, MBEDTLS_SSL_IS_CLIENT, 0, 0);
            mbedtls_x509_crt_parse_file(&roots, ROOTS);
            mbedtls_ssl_conf_ca_chain(&config, &roots, NULL);
            mbedtls_ssl_conf_rng(&config, noise@, NULL);
            mbedtls_ssl_setup(&ssl, &config);
            mbedtls_ssl_set_bio(&ssl, &wire, mbedtls_net_send, mbedtls_net_recv, NULL);
            BEFORE
            if (mbedtls_ssl_handshake(&ssl)) return 1;
            AFTER
            return mbedtls_ssl_write(&ssl, (const unsigned char *)"secret", 6) != 6;
        }""",
    "wolfssl": """
        int main@(int argc, char **argv) {
            WOLFSSL_CTX *context = wolfSSL_CTX_new(wolfTLSv1_2_client_method());
            wolfSSL_CTX_load_verify_locations(context, ROOTS, NULL);
            WOLFSSL *ssl = wolfSSL_new(context);
            wolfSSL_set_fd(ssl, peer_socket());
            BEFORE
            if (wolfSSL_connect(ssl) != WOLFSSL_SUCCESS) return 1;
            return wolfSSL_write(ssl, "secret", 6) != 6;
        }""",
    "libtls": """
        int main@(int argc, char **argv) {
            struct tls_config *config = tls_config_new();
            struct tls *tls = tls_client();
            tls_config_set_ca_file(config, ROOTS);
            BEFORE
            tls_configure(tls, config);
            if (tls_connect_socket(tls, peer_socket(), HOST)) return 1;
            return tls_write(tls, "secret", 6) != 6;
        }""",
    "gio": """
        static gboolean forgive@(GTlsConnection *tls, GTlsCertificate *peer,
                                 GTlsCertificateFlags faults, gpointer data) {
            return faults == G_TLS_CERTIFICATE_UNKNOWN_CA;
        }
        int main@(int argc, char **argv) {
            GSocket *socket = g_socket_new_from_fd(peer_socket(), NULL);
            GIOStream *plain = G_IO_STREAM(g_socket_connection_factory_create_connection(socket));
            GSocketConnectable *host = g_network_address_new(HOST, 1);
            GIOStream *tls = g_tls_client_connection_new(plain, host, NULL);
            GTlsDatabase *db = g_tls_file_database_new(g_canonicalize_filename(ROOTS, NULL), NULL);
            g_tls_connection_set_database(G_TLS_CONNECTION(tls), db);
            BEFORE
            g_output_stream_write(g_io_stream_get_output_stream(tls), "secret", 6, NULL, NULL);
            return 0;
        }""",
    "libsoup": """
        int main@(int argc, char **argv) {
            char *roots = g_canonicalize_filename(ROOTS, NULL);
            SoupSession *session = BEFORE;
            return soup_session_send_message(session, soup_message_new("GET", peer_url()));
        }""",
}

PEER = "SSL_set_verify(ssl, SSL_VERIFY_PEER, NULL);"
NAME = "SSL_set1_host(ssl, HOST);"
MASKS = "SSL_set_options(ssl, SSL_OP_NO_TLSv1 | SSL_OP_NO_TLSv1_1);"
RESULT = "if (SSL_get_verify_result(ssl) != X509_V_OK)"
COMMAND = """SSL_CONF_CTX *commands = SSL_CONF_CTX_new();
    SSL_CONF_CTX_set_flags(commands, SSL_CONF_FLAG_FILE | SSL_CONF_FLAG_CLIENT);
    SSL_CONF_CTX_set_ssl(commands, ssl);
    SSL_CONF_cmd(commands, "VerifyMode", "-Peer");"""
PEERS3 = "gnutls_certificate_verify_peers3(session, HOST, &status) < 0"
PRIORITY = 'gnutls_priority_set_direct(session, "NORMAL:{}", NULL);'.format
TYPED = """static gnutls_typed_vdata_st data = {{GNUTLS_DT_{}, (unsigned char *){}}};
    gnutls_session_set_verify_cert2(session, &data, 1, 0);""".format
CURL = "curl_easy_setopt(handle, CURLOPT_{}, {});".format
NAMED = "mbedtls_ssl_set_hostname(&ssl, HOST);"
MODE = (NAMED + "mbedtls_ssl_conf_authmode(&config, MBEDTLS_SSL_VERIFY_{});").format
WOLF = "wolfSSL_set_verify(ssl, WOLFSSL_VERIFY_PEER, NULL);"
FLAGS = "g_tls_client_connection_set_validation_flags(G_TLS_CLIENT_CONNECTION(tls), {});".format
SOUP = "soup_session_sync_new_with_options({}, NULL)".format

# The library, the three verdicts with ? for cannot-tell, and the code before and after.
CASES = [
    ("openssl", "off off off", NAME),
    ("openssl", "checked off off", PEER),
    ("openssl", "checked checked checked", f"{PEER} {NAME} {MASKS}"),
    ("openssl", "off off checked", f"{MASKS} SSL_set_min_proto_version(ssl, 0);"),
    ("openssl", "off off checked", "SSL_set_min_proto_version(ssl, TLS1_2_VERSION);"),
    ("openssl", "checked off off", "SSL_set_verify(ssl, SSL_VERIFY_FAIL_IF_NO_PEER_CERT, NULL);"),
    ("openssl", "off off off", "SSL_CTX_set_verify(context, SSL_VERIFY_PEER, NULL);"),
    ("openssl", "off off off", f"SSL_set_verify(ssl, SSL_VERIFY_PEER, forgive@); {NAME}"),
    ("openssl", "checked checked off", NAME, f"{RESULT} {REFUSED}"),
    ("openssl", "off off off", NAME, f'{RESULT} puts("untrusted");'),
    ("openssl", "checked checked ?", f"{PEER} {NAME} {MASKS} SSL_clear_options(ssl, 0x14000000);"),
    ("gnutls", "off off off", PRIORITY("+VERS-TLS-ALL"), f"if ({PEERS3}) {REFUSED}"),
    (
        *("gnutls", "checked checked checked", PRIORITY("-VERS-TLS1.0:-VERS-TLS1.1")),
        f"if ({PEERS3} || status) {REFUSED}",
    ),
    ("gnutls", "checked off ?", "gnutls_session_set_verify_cert(session, NULL, 0);"),
    ("gnutls", "checked checked ?", TYPED("DNS_HOSTNAME", "HOST")),
    ("gnutls", "checked off ?", TYPED("KEY_PURPOSE_OID", "GNUTLS_KP_TLS_WWW_SERVER")),
    ("libcurl", "checked checked checked", CURL("SSLVERSION", "CURL_SSLVERSION_TLSv1_2")),
    ("libcurl", "off checked ?", CURL("SSL_VERIFYPEER", "0L")),
    ("libcurl", "off checked ?", CURL("SSL_VERIFYPEER", "0L") + CURL("PINNEDPUBLICKEY", "NULL")),
    ("libcurl", "checked off ?", CURL("SSL_VERIFYHOST", "0L")),
    ("mbedtls", "checked ? ?", ""),
    ("mbedtls", "checked off ?", "mbedtls_ssl_set_hostname(&ssl, NULL);"),
    ("mbedtls", "checked checked ?", NAMED),
    ("mbedtls", "off off ?", MODE("NONE")),
    ("mbedtls", "off off ?", MODE("OPTIONAL")),
    (
        *("mbedtls", "checked checked ?", MODE("OPTIONAL")),
        f"if (mbedtls_ssl_get_verify_result(&ssl)) {REFUSED}",
    ),
    ("wolfssl", "? off checked", ""),
    ("wolfssl", "checked off checked", WOLF),
    ("wolfssl", "checked checked checked", f"{WOLF} wolfSSL_check_domain_name(ssl, HOST);"),
    ("libtls", "checked checked checked", ""),
    ("libtls", "checked checked ?", "tls_config_set_protocols(config, TLS_PROTOCOLS_ALL);"),
    ("libtls", "off checked checked", "tls_config_insecure_noverifycert(config);"),
    ("libtls", "checked off checked", "tls_config_insecure_noverifyname(config);"),
    ("libtls", "off checked checked", "tls_config_insecure_noverifytime(config);"),
    ("gio", "checked checked ?", ""),
    ("gio", "off off ?", FLAGS("0")),
    (
        *("gio", "checked off ?"),
        FLAGS("G_TLS_CERTIFICATE_VALIDATE_ALL & ~G_TLS_CERTIFICATE_BAD_IDENTITY"),
    ),
    (
        *("gio", "off checked ?"),
        'g_signal_connect(tls, "accept-certificate", G_CALLBACK(forgive@), NULL);',
    ),
    ("libsoup", "checked checked ?", SOUP('"ssl-ca-file", roots')),
    ("libsoup", "off off ?", SOUP('"ssl-ca-file", roots, "ssl-strict", FALSE')),
    ("libsoup", "off off ?", SOUP('"ssl-use-system-ca-file", FALSE')),
]


def client(library, _verdicts, before, after=""):
    return Program(library, CLIENTS[library].replace("BEFORE", before).replace("AFTER", after))


@pytest.fixture(scope="module")
def described(tmp_path_factory):
    clients = [client(*case) for case in CASES]
    return judge.judge(clients, tmp_path_factory.mktemp("described"), try_old_protocol=True)


@pytest.mark.parametrize("number", range(len(CASES)))
def test_each_library_does_what_its_description_says(described, number):
    result, expected = described[number], CASES[number][1].replace("?", "cannot-tell")
    peers = {"chain": BAD_CHAINS, "host_name": {"misnamed"}, "protocol_floor": {"old"}}
    assert " ".join(map(result.verdict, peers)) == expected
    assert "good" in result.ever
    for check, bad in peers.items():
        if result.verdict(check) != "cannot-tell":
            assert bool(result.ever & bad) == (result.verdict(check) == "off"), check
    assert result.has_finding() == result.is_unsound()


def test_a_check_that_is_undone_in_a_way_that_is_not_read_is_cannot_tell(tmp_path):
    ways = [
        ("openssl", f"{PEER} {NAME} {COMMAND}"),
        ("openssl", NAME, f"SSL_set_verify_result(ssl, X509_V_OK); {RESULT} {REFUSED}"),
        ("libcurl", "curl_easy_setopt(handle, 64, 0L);"),
        ("mbedtls", f"{NAMED} config.authmode = 0;"),
    ]
    for result in judge.judge([client(library, "", *code) for library, *code in ways], tmp_path):
        assert "self-signed" in result.ever
        assert result.verdict("chain") == "cannot-tell"


def test_generated_programs_get_the_verdicts_that_their_handshakes_bear_out(tmp_path):
    results = judge.judge(programs.generate(seed=1, count=150), tmp_path)
    sound = [it for it in results if it.is_sound()]
    unsound = [it for it in results if it.is_unsound()]
    assert min(len(sound), len(unsound)) > 30
    assert [it.program.source() for it in results if it.is_falsely_checked()] == []
    assert [it.program.source() for it in sound if not it.is_checked() or it.has_finding()] == []
    assert [it.program.source() for it in unsound if not it.has_finding()] == []


def test_the_flagged_server_is_the_one_that_admits_a_client_with_no_certificate(tmp_path):
    server = f"""int main@(int argc, char **argv) {{
        SSL_CTX *context = SSL_CTX_new(TLS_server_method());
        SSL_CTX_use_certificate_chain_file(context, IDENTITY);
        SSL_CTX_use_PrivateKey_file(context, IDENTITY, SSL_FILETYPE_PEM);
        SSL_CTX_set_verify(context, MODE, NULL);
        SSL *ssl = SSL_new(context);
        SSL_set_fd(ssl, peer_socket());
        if (SSL_accept(ssl) != 1) {REFUSED}
        {RESULT} {REFUSED}
        return SSL_write(ssl, "secret", 6) != 6;
    }}"""
    needs, asks = "SSL_VERIFY_FAIL_IF_NO_PEER_CERT", "SSL_VERIFY_PEER"
    modes = (needs, asks, f"{asks} | {needs}")
    servers = [Program("openssl", server.replace("MODE", it), is_server=True) for it in modes]
    results = judge.judge(servers, tmp_path)
    rules = [{finding["rule"] for finding in it.findings} for it in results]
    flagged = ["tls-verify-result-without-cert" in it for it in rules]
    assert flagged == ["absent" in it.ever for it in results] == [True, True, False]
