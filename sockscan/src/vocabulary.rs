//! The constants of the Sockets API, and the words and strings that are worth following.

use crate::flow::Value;
use crate::libraries;

pub type Names = &'static [&'static str];

pub const SOCKETS: Names = &["socket", "WSASocket", "WSASocketA", "WSASocketW"];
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
        | "in6addr_any" | "IN6ADDR_ANY_INIT" | "EXIT_SUCCESS" => Value::Int(0),
        "true" | "TRUE" => Value::Int(1),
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
        | "AI_NUMERICHOST"
        | "SOL_SOCKET"
        | "IPV6_V6ONLY"
        | "IP_PKTINFO"
        | "IPV6_PKTINFO"
        | "IPV6_RECVPKTINFO"
        | "IP_SENDSRCADDR"
        | "NID_commonName"
        | "NID_subject_alt_name" => Value::Name(name),
        _ => return libraries::constant(name),
    })
}

pub const PLAIN_URL: &str = "http://";
pub const ANY_TEXT: &str = "_";

/// Wildcard addresses, lists of ciphers and the libraries' options stay as they are, and a plain URL
/// keeps its scheme. All other strings are made one, so that calls which differ only in a message
/// need to be followed once.
pub fn telling_text(text: &str) -> &str {
    let is_address = text.bytes().all(|it| b"0.:".contains(&it));
    let tells = is_address || is_list_of_ciphers(text) || libraries::is_option(text);
    match text.starts_with(PLAIN_URL) {
        true => PLAIN_URL,
        false if tells => text,
        false => ANY_TEXT,
    }
}

/// For OpenSSL or GnuTLS, where it says something of old versions or weak ciphers.
pub fn is_list_of_ciphers(text: &str) -> bool {
    const PARTS: Names = &[
        "VERS-", "NULL", "EXP", "LOW", "RC2", "RC4", "ARCFOUR", "DES", "ADH", "AECDH", "ANON-",
        "SECLEVEL",
    ];
    let is_listed = |it: u8| it.is_ascii_alphanumeric() || b":!+-@=%.,_".contains(&it);
    text.bytes().all(is_listed) && PARTS.iter().any(|part| text.contains(part))
}

/// Whether a name has one of these parts, whatever its case and underscores.
pub fn has_part(name: &str, parts: Names) -> bool {
    let (mut plain, mut length, mut letters) = ([0; 64], 0, 0);
    let bit = |letter: u8| 1u64 << (letter & 63);
    for letter in name
        .bytes()
        .filter(u8::is_ascii_alphanumeric)
        .take(plain.len())
    {
        plain[length] = letter.to_ascii_lowercase();
        letters |= bit(plain[length]);
        length += 1;
    }
    let has = |part: &[u8]| {
        part.iter().all(|&it| letters & bit(it) != 0)
            && plain[..length]
                .windows(part.len())
                .any(|it| it[0] == part[0] && it == part)
    };
    parts.iter().any(|part| has(part.as_bytes()))
}

/// Whether it is named as an option is that has to do with verification.
pub fn is_named_as_option(name: &str) -> bool {
    const PARTS: Names = &[
        "verif",
        "valid",
        "check",
        "secure",
        "unsafe",
        "strict",
        "trust",
        "ignor",
        "allow",
        "skip",
        "acceptinv",
        "acceptall",
        "acceptany",
        "pinn",
        "fingerprint",
        "selfsign",
        "cafile",
        "capath",
        "cadir",
        "cacert",
        "cabundle",
        "cainfo",
    ];
    has_part(name, PARTS)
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
