//! The twelve requirements of a networking library.

use prequel_sockscan::Verdict;

use crate::scan;

fn judged(source: &str, verdict: Verdict) -> Vec<&'static str> {
    let profile = scan(source).profile.unwrap();
    assert_eq!(profile.len(), 12);
    assert!(
        profile
            .iter()
            .all(|it| it.verdict == Verdict::CannotTell || !it.evidence.is_empty())
    );
    profile
        .iter()
        .filter(|it| it.verdict == verdict)
        .map(|it| it.id)
        .collect()
}

#[test]
fn nothing_is_claimed_of_a_library_that_shows_nothing() {
    assert_eq!(
        judged(
            "int add(int a, int b) { return a + b; }",
            Verdict::CannotTell
        )
        .len(),
        12
    );
}

#[test]
fn a_careful_library_meets_what_it_shows() {
    let source = "
        int net_dial(const char *host, int udp, struct sockaddr *from) {
            struct addrinfo hints = {.ai_socktype = udp ? SOCK_DGRAM : SOCK_STREAM}, *found;
            getaddrinfo_a(0, 0, 0, 0);
            getaddrinfo(host, \"443\", &hints, &found);
            int on = 1, fd = socket(found->ai_family, found->ai_socktype | SOCK_NONBLOCK, 0);
            setsockopt(fd, IPPROTO_IPV6, IPV6_V6ONLY, &on, sizeof on);
            setsockopt(fd, IPPROTO_IPV6, IPV6_RECVPKTINFO, &on, sizeof on);
            if (from) bind(fd, from, 28);
            connect(fd, found->ai_addr, found->ai_addrlen);
            return fd;
        }
        void net_answer(int fd, void *info) {
            struct msghdr message = {.msg_control = info};
            sendmsg(fd, &message, 0);
        }
        SSL *net_secure(const char *host) {
            SSL_CTX *context = SSL_CTX_new(TLS_client_method());
            SSL_CTX_set_verify(context, SSL_VERIFY_PEER, NULL);
            SSL *ssl = SSL_new(context);
            SSL_set1_host(ssl, host);
            SSL_connect(ssl);
            return ssl;
        }";
    assert_eq!(judged(source, Verdict::CannotTell), ["R3.3"]);
    assert!(judged(source, Verdict::NotMet).is_empty());
}

#[test]
fn an_old_library_fails_what_it_shows() {
    let source = "
        int net_dial(const char *host) {
            struct sockaddr_in address;
            struct hostent *entry = gethostbyname(host);
            memcpy(&address.sin_addr, entry->h_addr, 4);
            int fd = socket(AF_INET, SOCK_STREAM, 0);
            connect(fd, (struct sockaddr *)&address, sizeof address);
            SSL_connect(SSL_new(SSL_CTX_new(TLS_method())));
        }";
    assert_eq!(
        judged(source, Verdict::NotMet),
        ["R1.2", "R2.1", "R3.3", "R4.1", "R5.2"]
    );
    assert_eq!(judged(source, Verdict::Met), ["R1.1", "R5.1", "R5.3"]);
}
