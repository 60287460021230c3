//! The layout of a file in `libraries/`. docs/sockscan-libraries.md explains each key.

use std::collections::BTreeMap;

use serde::Deserialize;

pub use crate::report::Side;

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct Library {
    pub name: String,
    /// Words or parts of header paths, one of which a package must have. None: always looked for.
    #[serde(default)]
    pub marks: Vec<String>,
    /// Whether its calls are C++ methods and constructors. The object is then argument 0.
    #[serde(default)]
    pub methods: bool,
    /// The classes after which a name of `names` that starts with `::` is its own.
    #[serde(default)]
    pub qualifiers: Vec<String>,
    /// Functions that serve much else, and matter only with one of their options.
    #[serde(default)]
    pub general: Vec<String>,
    /// A library whose calls work on this one's objects too.
    pub builds_on: Option<String>,
    pub defaults: Defaults,
    /// Whether it matches the name even when it does not verify the chain.
    #[serde(default)]
    pub name_without_chain: bool,
    /// The parameter types that give away a callback which picks the client's certificate.
    #[serde(default)]
    pub client_certificate_types: Vec<String>,
    pub ciphers: Option<CipherSyntax>,
    #[serde(default)]
    pub constants: BTreeMap<String, i64>,
    pub calls: Vec<Call>,
}

/// What a client does when the program says nothing.
#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct Defaults {
    pub chain: State,
    pub host_name: State,
    pub server_name: State,
    pub floor: State,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum State {
    On,
    Off,
    Unsure,
    /// On in today's versions of the library, and off in old ones.
    Outdated,
}

#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum CipherSyntax {
    OpenSsl,
    GnuTls,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Effect {
    MakesContext,
    MakesConnection,
    Attaches,
    Method,
    TakesSide,
    Handshake,
    ExplainsError,
    Chain,
    HostName,
    ServerName,
    AsksCertificate,
    NeedsCertificate,
    LoadsRoots,
    SharedKey,
    Floor,
    Ceiling,
    Masks,
    Priorities,
    Ciphers,
    KeySize,
    VerifyCallback,
    ReplacesVerification,
    ClientCertificateCallback,
    ChecksChain,
    PassesWithoutCertificate,
    GetsCertificate,
    ChecksCertificate,
    ChecksName,
    ReadsName,
    ChecksPin,
    Fingerprint,
    ShutsDown,
    Frees,
}

/// What some functions do. Positions of arguments count from 0.
#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct Call {
    pub does: Vec<Effect>,
    pub names: Vec<String>,
    /// Only with this many arguments.
    pub arguments: Option<usize>,
    /// Only where an argument is one of these constants or strings. The value comes after it.
    #[serde(default)]
    pub option: Vec<String>,
    /// Only where its subject is known to be the library's.
    #[serde(default)]
    pub only_if_followed: bool,
    /// The connection, context or certificate that it acts on.
    #[serde(default)]
    pub subject: usize,
    pub context: Option<usize>,
    /// The pointer through which it gives what it makes, or its verdict.
    pub output: Option<usize>,
    /// Whether its verdict is taken as heeded, since it comes in a way that is not followed.
    #[serde(default)]
    pub verdict_unseen: bool,
    /// The side that it makes a connection take, or the only one on which a setting holds.
    pub side: Option<Side>,
    pub sides: Option<Sides>,
    /// What the call, or its callback, returns when all is well.
    pub success: Option<i64>,
    /// The state that it always sets.
    pub to: Option<State>,
    /// The state that it sets instead, if its value is a parameter of the calling function.
    pub passed_on: Option<State>,
    /// A pointer that turns the setting on, unless it is null.
    pub given: Option<usize>,
    pub value: Option<usize>,
    /// The flags that the value must all have to be on.
    pub bits: Option<i64>,
    /// Without `on`, every other value is on. With it, every other value changes nothing.
    pub on: Option<Vec<Word>>,
    #[serde(default)]
    pub off: Vec<Word>,
    #[serde(default)]
    pub outdated: Vec<Word>,
}

/// The values of one argument that choose each side.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Sides {
    pub argument: usize,
    pub client: Vec<Word>,
    pub server: Vec<Word>,
}

#[derive(Deserialize)]
#[serde(untagged)]
pub enum Word {
    Number(i64),
    Name(String),
}
