"""A seeded generator of clients and servers. About half have one slip."""

from random import Random

from support.handshakes.drafts import Draft

SELF_SIGNED = "X509_V_ERR_DEPTH_ZERO_SELF_SIGNED_CERT"
FORGIVEN = (
    SELF_SIGNED,
    "X509_V_ERR_SELF_SIGNED_CERT_IN_CHAIN",
    "X509_V_ERR_CERT_HAS_EXPIRED",
    "X509_V_ERR_HOSTNAME_MISMATCH",
)


def generate(seed, count):
    random = Random(seed)
    writers = [openssl_client] * 5 + [gnutls_client] * 3 + [mbedtls_client] * 2
    writers += [libcurl_client, openssl_server, gnutls_server]
    return [_one(random.choice(writers), random.getrandbits(64), random) for _ in range(count)]


def _one(write, seed, random):
    sound = Draft(Random(seed), slip=0)
    program = write(sound)
    if random.random() < 0.45:
        return program
    return write(Draft(Random(seed), slip=random.randint(1, sound.chances)))


def _openssl_callback(draft):
    forgiven = draft.pick(*FORGIVEN)
    error = "X509_STORE_CTX_get_error(store)"
    right = draft.pick(
        "return ok;",
        f'if (!ok) fprintf(stderr, "error %d\\n", {error}); return ok;',
        "if (!ok) return 0; return 1;",
        f"return {error} == X509_V_OK;",
        f"switch ({error}) {{ case X509_V_OK: return 1; case X509_V_ERR_UNABLE_TO_GET_CRL: "
        "return 1; default: return 0; }",
        "int result = 0; if (!ok) goto out; result = 1; out: return result;",
    )
    body = draft.either(
        right,
        "return 1;",
        'if (!ok) fprintf(stderr, "bad certificate\\n"); return 1;',
        f"if ({error} == {forgiven}) return 1; return ok;",
        f"switch ({error}) {{ case {forgiven}: ok = 1; break; default: break; }} return ok;",
        "if (X509_STORE_CTX_get_error_depth(store) > 8) return 0; return 1;",
        "if (X509_STORE_CTX_get_error_depth(store) == 0) return 1; return ok;",
        "return ok ? 1 : -1;",
        f"return {error} != X509_V_ERR_CERT_REVOKED;",
    )
    wanted = draft.wanted()
    waiver = f"if (!({wanted})) return 1;" if wanted else ""
    draft.define(f"static int judge@(int ok, X509_STORE_CTX *store) {{ {waiver} {body} }}")
    return "judge@"


def _openssl_result(draft):
    result = "SSL_get_verify_result($ssl)"
    return draft.either(
        draft.pick(f"{result} != X509_V_OK", f"{result} != 0", f"!({result} == X509_V_OK)"),
        f"{result} < 0",
        f"{result} == {SELF_SIGNED}",
        f"({result} != X509_V_OK && {result} != {draft.pick(*FORGIVEN)})",
        f"(!SSL_get0_peer_certificate($ssl) && {result} != X509_V_OK)",
    )


def _openssl_name(draft):
    """Code that checks the name after the handshake."""
    way = draft.pick("call", "call", "common-name", "alternatives")
    fetch = f"X509 *peer = SSL_get1_peer_certificate($ssl); {draft.guard('!peer', False)}"
    if way == "call":
        call = "X509_check_host(peer, HOST, 0, 0, NULL)"
        return fetch + draft.guard(
            draft.either(f"{call} {draft.pick('!= 1', '<= 0')}", f"{call} < 0")
        )
    differs = draft.either(
        draft.pick("strcasecmp(name, HOST) != 0", "strcmp(HOST, name)"),
        "strncmp(name, HOST, strlen(HOST)) != 0",
        "!strstr(name, HOST)",
        "strcmp(name, name) != 0",
        "X509_cmp_current_time(X509_get0_notAfter(peer)) <= 0",
    )
    if way == "common-name":
        read = "X509_NAME_get_text_by_NID(X509_get_subject_name(peer), NID_commonName, name, 99);"
        return f"{fetch} char name[100]; {read} {draft.guard(differs)}"
    draft.define(f"""static int is_for_host@(X509 *peer) {{
        GENERAL_NAMES *all = X509_get_ext_d2i(peer, NID_subject_alt_name, NULL, NULL);
        for (int i = 0; i < sk_GENERAL_NAME_num(all); i++) {{
            GENERAL_NAME *one = sk_GENERAL_NAME_value(all, i);
            if (one->type != GEN_DNS) continue;
            const char *name = (const char *)ASN1_STRING_get0_data(one->d.dNSName);
            if (!({differs})) return 1;
        }}
        return {draft.either(0, 1)};
    }}""")
    return fetch + draft.guard("!is_for_host@(peer)")


def _openssl_mode(draft, flags, callback):
    """The code before the connection is made, and the code after."""
    mode = draft.either(flags, "SSL_VERIFY_NONE", "0", f"({flags}) & SSL_VERIFY_CLIENT_ONCE")
    is_early = draft.pick(True, False)
    call = "SSL_CTX_set_verify($context, {}, {});" if is_early else "SSL_set_verify($ssl, {}, {});"
    if (wanted := draft.wanted()) is None:
        code = draft.pick(
            call.format(mode, callback),
            f"int mode = SSL_VERIFY_NONE; mode |= {mode}; {call.format('mode', callback)}",
        )
    else:
        code = draft.pick(
            call.format(f"{wanted} ? {mode} : SSL_VERIFY_NONE", callback),
            f"if ({wanted}) {call.format(mode, callback)}",
            f"int mode = {mode}; if (!({wanted})) mode = 0; {call.format('mode', callback)}",
        )
    undone = "SSL_set_verify($ssl, SSL_VERIFY_NONE, NULL);"
    return draft.either(
        (code, "") if is_early else ("", code),
        ("", code) if is_early else ("", code + undone),
        (code, undone) if is_early else ("", ""),
    )


def openssl_client(draft):
    draft.variables(context="SSL_CTX *", ssl="SSL *")
    way = draft.pick("mode", "mode", "callback", "callback", "result", "lenient", "own", "pin")
    early = late = ""
    if way in ("mode", "callback", "own"):
        callback = _openssl_callback(draft) if way == "callback" else "NULL"
        early, late = _openssl_mode(draft, "SSL_VERIFY_PEER", callback)
    if way == "lenient":
        wipe = draft.either("", "X509_STORE_CTX_set_error(store, X509_V_OK);")
        draft.define(f"static int go_on@(int ok, X509_STORE_CTX *store) {{ {wipe} return 1; }}")
        early = "SSL_CTX_set_verify($context, SSL_VERIFY_PEER, go_on@);"
    if way == "own":
        verdict = "X509_verify_cert(store)"
        result = draft.either(f"{verdict} == 1", "1", f"{verdict} >= 0")
        draft.define(f"static int vet@(X509_STORE_CTX *store, void *data) {{ return {result}; }}")
        early += "SSL_CTX_set_cert_verify_callback($context, vet@, NULL);"
    draft.step(f"""$context = SSL_CTX_new(TLS_client_method());
        if (!$context || SSL_CTX_load_verify_locations($context, ROOTS, NULL) != 1) FAIL;
        {early}""")
    draft.step(f"$ssl = SSL_new($context); SSL_set_fd($ssl, peer_socket()); {late}")
    names_early = way != "pin" and draft.pick(True, True, False)
    if names_early:
        named = draft.pick(
            "SSL_set1_host($ssl, {});", "X509_VERIFY_PARAM_set1_host(SSL_get0_param($ssl), {}, 0);"
        )
        wrong = (named.format("NULL"), named.format('""'), "SSL_set_tlsext_host_name($ssl, HOST);")
        draft.step(draft.maybe(draft.either(named.format("HOST"), *wrong)))
    draft.step(
        draft.pick(
            draft.guard("SSL_connect($ssl) != 1", False),
            "SSL_set_connect_state($ssl);" + draft.guard("SSL_do_handshake($ssl) <= 0", False),
            """int done; while ((done = SSL_connect($ssl)) != 1) {
                if (SSL_get_error($ssl, done) != SSL_ERROR_WANT_READ) FAIL; }""",
        )
    )
    if way in ("result", "lenient"):
        draft.step(draft.maybe(draft.guard(_openssl_result(draft))), matters=True)
    if way == "pin":
        differs = draft.either("memcmp(sum, pinned, 32) != 0", "memcmp(sum, sum, 32)", "size != 32")
        digest = "X509_digest(SSL_get0_peer_certificate($ssl), EVP_sha256(), sum, &size);"
        code = f"unsigned char sum[32]; unsigned size; {digest} {draft.guard(differs)}"
        draft.step(code, matters=True)
    elif not names_early:
        draft.step(_openssl_name(draft), matters=True)
    draft.step('SSL_write($ssl, "secret", 6); SSL_shutdown($ssl);')
    return draft.program("openssl")


def openssl_server(draft):
    draft.variables(context="SSL_CTX *", ssl="SSL *")
    way = draft.pick("mode", "callback", "result")
    flags = draft.either("SSL_VERIFY_PEER | SSL_VERIFY_FAIL_IF_NO_PEER_CERT", "SSL_VERIFY_PEER")
    callback = _openssl_callback(draft) if way == "callback" else "NULL"
    if way == "result":
        draft.define("static int go_on@(int ok, X509_STORE_CTX *store) { return 1; }")
        callback = "go_on@"
    draft.step(f"""$context = SSL_CTX_new(TLS_server_method());
        SSL_CTX_use_certificate_chain_file($context, IDENTITY);
        SSL_CTX_use_PrivateKey_file($context, IDENTITY, SSL_FILETYPE_PEM);
        SSL_CTX_load_verify_locations($context, ROOTS, NULL);
        SSL_CTX_set_verify($context, {flags}, {callback});""")
    draft.step(f"""$ssl = SSL_new($context); SSL_set_fd($ssl, peer_socket());
        {draft.guard("SSL_accept($ssl) <= 0", False)}""")
    if way == "result":
        draft.step(draft.guard(_openssl_result(draft)), matters=True)
    draft.step('SSL_write($ssl, "secret", 6);')
    return draft.program("openssl", is_server=True)


def _gnutls_check(draft, session, host):
    """Code that asks for the verdict, and gives up on a bad one."""
    bad = draft.either(
        draft.pick("status != 0", "status", "(status & GNUTLS_CERT_INVALID)"),
        "0",
        "(status & GNUTLS_CERT_REVOKED)",
        "(status & GNUTLS_CERT_SIGNER_NOT_FOUND)",
        "status == GNUTLS_CERT_INVALID",
        "(status & ~(GNUTLS_CERT_INVALID | GNUTLS_CERT_EXPIRED))",
    )
    apart = host and draft.pick(True, False)
    call = f"gnutls_certificate_verify_peers2({session}, &status)"
    if host and not apart:
        call = f"gnutls_certificate_verify_peers3({session}, {draft.either(host, 'NULL')}, &status)"
    code = f"unsigned status = 0; int rv = {call}; {draft.guard(f'(rv < 0 || {bad})')}"
    if apart:
        match = "gnutls_x509_crt_check_hostname(leaf, HOST)"
        code += f"""unsigned count; gnutls_x509_crt_t leaf; gnutls_x509_crt_init(&leaf);
            const gnutls_datum_t *chain = gnutls_certificate_get_peers({session}, &count);
            if (!chain || gnutls_x509_crt_import(leaf, &chain[0], GNUTLS_X509_FMT_DER) < 0) FAIL;
            {draft.guard(draft.either(f"!{match}", f"(int){match} < 0"))}"""
    return code


def _gnutls(draft, side, setup, host):
    draft.variables(trust="gnutls_certificate_credentials_t", session="gnutls_session_t")
    way = draft.pick("automatic", "afterwards", "callback")
    if way == "automatic":
        wrong = (
            "gnutls_session_set_verify_cert($session, NULL, 0);" if host else "",
            f"gnutls_session_set_verify_cert($session, {host or 0}, "
            "GNUTLS_VERIFY_DISABLE_TIME_CHECKS);",
            "",
        )
        right = f"gnutls_session_set_verify_cert($session, {host or 0}, 0);"
        setup += draft.maybe(draft.either(right, *wrong))
    elif way == "callback":
        check = draft.maybe(_gnutls_check(draft, "s", host))
        refusal = draft.either("GNUTLS_E_CERTIFICATE_ERROR", "0")
        body = check.replace("FAIL;", f"return {refusal};")
        draft.define(f"static int judge@(gnutls_session_t s) {{ {body} return 0; }}")
        setup += draft.pick(
            "gnutls_session_set_verify_function($session, judge@);",
            "gnutls_certificate_set_verify_function($trust, judge@);",
        )
    draft.step("""if (gnutls_certificate_allocate_credentials(&$trust) < 0) FAIL;
        gnutls_certificate_set_x509_trust_file($trust, ROOTS, GNUTLS_X509_FMT_PEM);""")
    draft.step(f"""gnutls_init(&$session, {side}); gnutls_set_default_priority($session);
        gnutls_credentials_set($session, GNUTLS_CRD_CERTIFICATE, $trust);
        gnutls_transport_set_int($session, peer_socket()); {setup}""")
    draft.step(f"""int done;
        do done = gnutls_handshake($session); while (done < 0 && !gnutls_error_is_fatal(done));
        {draft.guard("done < 0", False)}""")
    if way == "afterwards":
        draft.step(draft.maybe(_gnutls_check(draft, "$session", host)), matters=True)
    draft.step('gnutls_record_send($session, "secret", 6);')
    return draft.program("gnutls", is_server=not host)


def gnutls_client(draft):
    return _gnutls(draft, "GNUTLS_CLIENT", "", "HOST")


def gnutls_server(draft):
    request = draft.either("GNUTLS_CERT_REQUIRE", "GNUTLS_CERT_REQUEST")
    setup = f"""gnutls_certificate_set_x509_key_file($trust, IDENTITY, IDENTITY,
            GNUTLS_X509_FMT_PEM);
        gnutls_certificate_server_set_request($session, {request});"""
    return _gnutls(draft, "GNUTLS_SERVER", setup, None)


def mbedtls_client(draft):
    draft.variables(
        config="mbedtls_ssl_config",
        ssl="mbedtls_ssl_context",
        roots="mbedtls_x509_crt",
        wire="mbedtls_net_context",
    )
    draft.define("""static int noise@(void *data, unsigned char *out, size_t size)
        { arc4random_buf(out, size); return 0; }""")
    way = draft.pick("default", "required", "optional", "callback")
    mode = "mbedtls_ssl_conf_authmode(&$config, MBEDTLS_SSL_VERIFY_{});".format
    setup = ""
    if way == "required":
        setup = draft.maybe(mode(draft.either("REQUIRED", "OPTIONAL", "NONE")), mode("NONE"))
    elif way == "optional":
        setup = mode(draft.either("OPTIONAL", "NONE"))
    elif way == "callback":
        edit = draft.either(
            draft.pick("", "*flags &= ~MBEDTLS_X509_BADCRL_EXPIRED;", "if (*flags) return -1;"),
            "*flags = 0;",
            "*flags &= ~MBEDTLS_X509_BADCERT_NOT_TRUSTED;",
            "if (depth == 0) *flags &= ~MBEDTLS_X509_BADCERT_CN_MISMATCH;",
        )
        draft.define(f"""static int judge@(void *data, mbedtls_x509_crt *it, int depth,
            uint32_t *flags) {{ {edit} return 0; }}""")
        setup = "mbedtls_ssl_conf_verify(&$config, judge@, NULL);"
    draft.step(f"""mbedtls_ssl_config_init(&$config); mbedtls_x509_crt_init(&$roots);
        if (mbedtls_ssl_config_defaults(&$config, MBEDTLS_SSL_IS_CLIENT,
            MBEDTLS_SSL_TRANSPORT_STREAM, MBEDTLS_SSL_PRESET_DEFAULT) != 0) FAIL;
        mbedtls_x509_crt_parse_file(&$roots, ROOTS);
        mbedtls_ssl_conf_ca_chain(&$config, &$roots, NULL);
        mbedtls_ssl_conf_rng(&$config, noise@, NULL); {setup}""")
    named = "mbedtls_ssl_set_hostname(&$ssl, {});".format
    draft.step(f"""mbedtls_ssl_init(&$ssl); if (mbedtls_ssl_setup(&$ssl, &$config)) FAIL;
        {draft.either(named("HOST"), named("NULL"), "")} $wire.fd = peer_socket();
        mbedtls_ssl_set_bio(&$ssl, &$wire, mbedtls_net_send, mbedtls_net_recv, NULL);""")
    draft.step("""int done; while ((done = mbedtls_ssl_handshake(&$ssl)) != 0)
        if (done != MBEDTLS_ERR_SSL_WANT_READ && done != MBEDTLS_ERR_SSL_WANT_WRITE) FAIL;""")
    if way == "optional":
        result = "mbedtls_ssl_get_verify_result(&$ssl)"
        bad = draft.either(f"{result} != 0", f"({result} & MBEDTLS_X509_BADCERT_EXPIRED)")
        draft.step(draft.maybe(draft.guard(bad)), matters=True)
    draft.step('mbedtls_ssl_write(&$ssl, (const unsigned char *)"secret", 6);')
    return draft.program("mbedtls")


def libcurl_client(draft):
    draft.variables(handle="CURL *")
    option = "curl_easy_setopt($handle, CURLOPT_{}, {});".format
    draft.step(f"""$handle = curl_easy_init(); if (!$handle) FAIL;
        {option("URL", "peer_url()")} {option("CAINFO", "ROOTS")} {option("CAPATH", "NULL")}""")
    for name, on in (("SSL_VERIFYPEER", "1L"), ("SSL_VERIFYHOST", "2L")):
        wanted = draft.wanted()
        right = draft.pick("", option(name, on), option(name, "0L") + option(name, on))
        if wanted:
            chosen = option(name, f"{wanted} ? {on} : 0L")
            right = draft.pick(chosen, f"if (!({wanted})) {option(name, '0L')}")
        pinless = option(name, "0L") + option("PINNEDPUBLICKEY", "NULL")
        draft.step(draft.either(right, option(name, "0L"), right + option(name, "false"), pinless))
    draft.step(draft.guard("curl_easy_perform($handle) != CURLE_OK", False))
    return draft.program("libcurl")
