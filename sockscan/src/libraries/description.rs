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
    /// How its versions or builds differ, where a default is `outdated`.
    pub caveat: Option<String>,
    #[serde(default)]
    pub trial: Behaviour,
    /// The statement that turns on `chain`, `host-name` or `server-name`.
    #[serde(default)]
    pub mends: BTreeMap<String, String>,
    pub calls: Vec<Call>,
}

/// What only the trial of a connection needs to know.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Behaviour {
    /// How the names of its functions start.
    pub prefixes: Vec<String>,
    /// The code that it gives to each peer's fault, and the one that follows an untrusted issuer's.
    pub faults: BTreeMap<Peer, i64>,
    pub then_untrusted: i64,
    /// How the names of its other codes start, and their sign.
    pub codes: BTreeMap<String, i64>,
    /// Whether verifying clients is enough to refuse one that has no certificate.
    pub refuses_absent: bool,
    pub sends: Vec<String>,
    pub receives: Vec<String>,
    pub closes: Vec<String>,
    /// Functions that give a part of their first argument, which stands for the whole.
    pub parts: Vec<String>,
    /// Functions and options that hand the verification to code which is not followed.
    pub opaque: Vec<String>,
    /// Patterns of its other functions, which leave verification as it is.
    pub harmless: Vec<String>,
    /// Functions that take the name of an option after their subject, and how those names start.
    pub selectors: Vec<String>,
    pub option_prefixes: Vec<String>,
    /// The members of its objects that decide verification, where a program can write them.
    pub members: Vec<String>,
    /// Whether one connection shakes hands again and again.
    pub reconnects: bool,
    /// What a verify callback calls.
    pub gets_error: Option<String>,
    pub sets_error: Option<String>,
    pub gets_depth: Option<String>,
    pub gets_certificate: Vec<String>,
}

/// Who is at the other end.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Peer {
    Good,
    /// The handshake fails for some other reason.
    Broken,
    SelfSigned,
    Untrusted,
    /// It sends the root of its own chain too.
    UntrustedRoot,
    Expired,
    Misnamed,
    /// A client with no certificate.
    Absent,
}

/// When a verify callback is called.
#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum CallbackKind {
    /// For each certificate of the chain, and each fault.
    Each,
    OnFailure,
    /// For each certificate, with faults that it may change.
    Edits,
    /// Once, in place of the library's verification.
    Instead,
}

/// What a verify callback is given.
#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Parameter {
    Passed,
    Faults,
    FaultsToEdit,
    Depth,
    Store,
    Connection,
    Certificate,
    Data,
    Other,
}

/// When the handshake that a call starts takes place.
#[derive(Clone, Copy, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum When {
    #[default]
    Now,
    /// With the settings as they are, but after the call has returned.
    Soon,
    /// Once the program has finished setting it up.
    Later,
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
    /// On in some versions or builds of the library, and off in others.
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
    Locates,
    Chain,
    HostName,
    ServerName,
    AsksCertificate,
    NeedsCertificate,
    LoadsRoots,
    SharedKey,
    Pins,
    Forgives,
    Floor,
    Ceiling,
    Masks,
    Unmasks,
    Priorities,
    Ciphers,
    KeySize,
    VerifyCallback,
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
    /// Whether it is only one step of a check, and so proves nothing.
    #[serde(default, rename = "partial")]
    pub is_partial: bool,
    /// The flags with which it overlooks a fault.
    pub lenient: Option<Flags>,
    /// Whether it gives the verdict of the handshake, and verifies nothing itself.
    #[serde(default)]
    pub remembers: bool,
    #[serde(default)]
    pub when: When,
    pub callback: Option<CallbackKind>,
    #[serde(default)]
    pub parameters: Vec<Parameter>,
    /// Whether its callback's refusal holds whatever else is set.
    #[serde(default, rename = "final")]
    pub is_final: bool,
    /// The peers that it lets pass if its value is on, or `unless` it is.
    #[serde(default)]
    pub forgives: Vec<Peer>,
    #[serde(default)]
    pub unless: bool,
    /// Whether it only adds to what earlier calls have set.
    #[serde(default)]
    pub adds: bool,
    /// The constant that marks a name in the list that it is `given`.
    pub needs_word: Option<String>,
    /// The side that it makes a connection take, or the only one on which a setting holds.
    pub side: Option<Side>,
    pub sides: Option<Sides>,
    /// What the call, or its callback, returns when all is well.
    pub success: Option<i64>,
    pub failure: Option<i64>,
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

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Flags {
    pub argument: usize,
    pub bits: i64,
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
