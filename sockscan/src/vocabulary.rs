//! The API's constants, and the calls that give birth to sockets and TLS objects.

use crate::flow::Value;

pub type Names = &'static [&'static str];

pub const TLS_1_2: i64 = 0x0303;
pub const DTLS_1_0: i64 = 0xFEFF;
pub const VERIFY_PEER: i64 = 1;
pub const VERIFY_REQUIRES_CERTIFICATE: i64 = 2;
pub const GNUTLS_SERVER: i64 = 1;
pub const GNUTLS_CLIENT: i64 = 2;

pub const SOCKETS: Names = &["socket", "WSASocket", "WSASocketA", "WSASocketW"];
pub const CONTEXTS: Names = &["SSL_CTX_new", "SSL_CTX_new_ex"];
pub const CONNECTIONS: Names = &[
    "SSL_new",
    "BIO_new_ssl",
    "BIO_new_ssl_connect",
    "BIO_new_buffer_ssl_connect",
    "gnutls_init",
];
pub const RECEIVES: Names = &["recvfrom", "recvmsg"];

/// A function with one of these may fill in an address, or choose a setting.
pub const TELLING_WORDS: Names = &[
    "AF_INET",
    "AF_INET6",
    "AI_PASSIVE",
    "INADDR_ANY",
    "SOCK_DGRAM",
    "SSL",
    "SSL_CTX",
    "SSL_VERIFY_NONE",
    "SSL_VERIFY_PEER",
    "TLS1_VERSION",
    "TLS1_1_VERSION",
    "X509",
    "in6addr_any",
    "msg_control",
    "msg_name",
    "sin_addr",
    "sin6_addr",
    "sin_port",
    "sin6_port",
    "sockaddr",
    "sockaddr_in",
    "sockaddr_in6",
    "sockaddr_storage",
];

/// The value of a constant that the rules care about. A package's own `#define` of one is a
/// fallback for old systems, and is ignored. Those left as names are all different and not zero.
pub fn constant(name: &str) -> Option<Value<'_>> {
    Some(match name {
        "NULL" | "nullptr" | "false" | "FALSE" | "AF_UNSPEC" | "PF_UNSPEC" | "INADDR_ANY"
        | "in6addr_any" | "IN6ADDR_ANY_INIT" | "SSL_VERIFY_NONE" | "X509_V_OK"
        | "SSL_ERROR_NONE" | "GNUTLS_E_SUCCESS" | "EXIT_SUCCESS" => Value::Int(0),
        "true" | "TRUE" => Value::Int(1),
        "SSL_VERIFY_PEER" => Value::Int(VERIFY_PEER),
        "SSL_VERIFY_FAIL_IF_NO_PEER_CERT" => Value::Int(VERIFY_REQUIRES_CERTIFICATE),
        "SSL_VERIFY_CLIENT_ONCE" => Value::Int(4),
        "GNUTLS_SERVER" => Value::Int(GNUTLS_SERVER),
        "GNUTLS_CLIENT" => Value::Int(GNUTLS_CLIENT),
        "SSL2_VERSION" => Value::Int(2),
        "SSL3_VERSION" => Value::Int(0x0300),
        "TLS1_VERSION" => Value::Int(0x0301),
        "TLS1_1_VERSION" => Value::Int(0x0302),
        "TLS1_2_VERSION" => Value::Int(TLS_1_2),
        "TLS1_3_VERSION" => Value::Int(0x0304),
        "DTLS1_VERSION" => Value::Int(DTLS_1_0),
        "DTLS1_2_VERSION" => Value::Int(0xFEFD),
        "PF_INET" => Value::Name("AF_INET"),
        "PF_INET6" => Value::Name("AF_INET6"),
        "PF_UNIX" | "PF_LOCAL" | "AF_LOCAL" => Value::Name("AF_UNIX"),
        "PF_PACKET" => Value::Name("AF_PACKET"),
        "PF_NETLINK" => Value::Name("AF_NETLINK"),
        "PF_ROUTE" => Value::Name("AF_ROUTE"),
        "AF_INET"
        | "AF_INET6"
        | "AF_UNIX"
        | "AF_PACKET"
        | "AF_NETLINK"
        | "AF_ROUTE"
        | "SOCK_STREAM"
        | "SOCK_DGRAM"
        | "SOCK_RAW"
        | "SOCK_SEQPACKET"
        | "SOCK_CLOEXEC"
        | "SOCK_NONBLOCK"
        | "AI_PASSIVE"
        | "IPV6_V6ONLY"
        | "IP_PKTINFO"
        | "IPV6_PKTINFO"
        | "IPV6_RECVPKTINFO"
        | "IP_SENDSRCADDR"
        | "NID_commonName"
        | "NID_subject_alt_name"
        | "GNUTLS_CRD_PSK"
        | "GNUTLS_CRD_SRP"
        | "BUFFEREVENT_SSL_CONNECTING" => Value::Name(name),

        _ => return None,
    })
}

/// Wildcard addresses and GnuTLS priorities stay as they are. All other strings are made one, so
/// that calls which differ only in a message need to be followed once.
pub fn telling_text(text: &str) -> &str {
    let tells = text.bytes().all(|it| b"0.:".contains(&it)) || text.contains("+VERS-");
    if tells { text } else { "_" }
}

/// For a name that the package does not define itself.
pub fn is_socket_option(name: &str) -> bool {
    let level = name.split_once('_').map(|(level, _)| level);
    matches!(level, Some("SO" | "IP" | "IPV6" | "TCP" | "UDP" | "MCAST"))
}

/// The first members of the structs that are often initialised by position.
pub fn members(type_name: &str) -> Names {
    match type_name {
        "sockaddr_in" => &["sin_family", "sin_port", "sin_addr"],
        "sockaddr_in6" => &["sin6_family", "sin6_port", "sin6_flowinfo", "sin6_addr"],
        "addrinfo" => &["ai_flags", "ai_family", "ai_socktype"],
        "msghdr" => &[
            "msg_name",
            "msg_namelen",
            "msg_iov",
            "msg_iovlen",
            "msg_control",
        ],
        _ => &[],
    }
}
