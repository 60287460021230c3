//! Notices libraries that speak TLS for a package, and that no description covers.

use crate::frameworks::include_of;
use crate::report::Evidence;
use crate::source::File;

/// How the paths of each one's headers begin.
const HEADERS: &[(&str, &[&str])] = &[
    ("ACE SSL", &["ace/SSL/"]),
    ("Apple's Secure Transport", &["Security/SecureTransport.h"]),
    ("axTLS", &["axTLS/"]),
    ("BearSSL", &["bearssl"]),
    ("Botan", &["botan/tls_"]),
    ("C++ REST SDK", &["cpprest/http_", "cpprest/ws_"]),
    ("cpp-httplib", &["httplib.h"]),
    ("cpr", &["cpr/"]),
    ("curlpp", &["curlpp/"]),
    ("CyaSSL", &["cyassl/ssl.h"]),
    ("gloox", &["gloox/"]),
    ("GnuTLS's C++ classes", &["gnutls/gnutlsxx.h"]),
    ("gRPC", &["grpc/", "grpcpp/"]),
    ("libetpan", &["libetpan/"]),
    ("libmicrohttpd", &["microhttpd.h"]),
    ("libmosquitto", &["mosquitto.h"]),
    ("libstrophe", &["strophe.h"]),
    ("libwebsockets", &["libwebsockets.h"]),
    ("Loudmouth", &["loudmouth/"]),
    ("MatrixSSL", &["matrixssl/", "matrixSsl.h"]),
    ("neon", &["ne_session.h", "ne_ssl.h", "neon/"]),
    ("OpenLDAP", &["ldap.h"]),
    ("Paho MQTT", &["MQTTClient.h", "MQTTAsync.h"]),
    ("picotls", &["picotls"]),
    (
        "POCO",
        &["Poco/Net/Secure", "Poco/Net/HTTPS", "Poco/Net/SSL"],
    ),
    ("PolarSSL", &["polarssl/ssl.h"]),
    (
        "rabbitmq-c",
        &["amqp_ssl_socket.h", "rabbitmq-c/ssl_socket.h"],
    ),
    ("rustls", &["rustls.h"]),
    ("s2n", &["s2n.h"]),
    ("Schannel", &["schannel.h"]),
    ("serf", &["serf.h"]),
    ("WebSocket++", &["websocketpp/"]),
    ("WinHTTP", &["winhttp.h"]),
    ("WinINet", &["wininet.h"]),
];

pub fn unmodelled(files: &[File]) -> Vec<Evidence> {
    let used = |(name, starts): &(&str, &[&str])| {
        let note = format!("uses {name}, whose TLS connections are not modelled");
        Some(Evidence {
            note,
            ..include_of(files, starts)?
        })
    };
    HEADERS.iter().filter_map(used).collect()
}
