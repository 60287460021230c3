//! What calls outside the package do: the watched API, the C library, and containers.

use super::calls::Passed;
use super::memory::ObjectId;
use super::places::Places;
use super::{Argument, Value, Values, Walker, is_logger};
use crate::libraries::{Call, Effect};
use crate::source::{Kind, Site};
use crate::tree::Token;
use crate::vocabulary::Names;

/// These give their first argument in another form.
pub const CONVERSIONS: Names = &[
    "htonl",
    "htons",
    "inet_addr",
    "dup",
    "strdup",
    "move",
    "likely",
    "unlikely",
    "__builtin_expect",
    "BIO_push",
    "unique_ptr",
    "shared_ptr",
    "g_object_ref",
    "G_CALLBACK",
    "G_OBJECT",
    "G_TLS_CLIENT_CONNECTION",
    "G_TLS_CONNECTION",
    "SOUP_SESSION",
];
/// Which argument these fill in.
const OUTPUTS: [(&str, usize); 2] = [("getaddrinfo", 3), ("recvfrom", 4)];
/// No rule asks what becomes of these calls' results.
const STATUSES: Names = &[
    "bind",
    "connect",
    "listen",
    "recvfrom",
    "recvmsg",
    "sendmsg",
    "sendto",
    "setsockopt",
];
/// How often one function is followed as the callback of something that is not the API.
const MAX_CALLBACK_WALKS: usize = 4;

fn targets(passed: &[Passed], position: usize) -> Places {
    passed
        .get(position)
        .iter()
        .flat_map(|it| it.values.addresses())
        .collect()
}

fn values<'a>(passed: &[Passed<'a>], position: usize) -> Values<'a> {
    passed
        .get(position)
        .map_or_else(Values::unknown, |it| it.values.clone())
}

impl<'a> Walker<'_, 'a> {
    /// The descriptions of a TLS library's call that these arguments fit.
    pub(super) fn fitting_calls(&self, name: &str, passed: &[Passed<'a>]) -> Vec<&'static Call> {
        let described = self
            .program
            .api
            .described(name)
            .iter()
            .map(|&(_, call)| call);
        described
            .filter(|it| it.fits(passed.iter().map(|it| &it.values)))
            .collect()
    }

    /// Making an object of a library's class counts as a call of its name.
    pub(super) fn library_object(&mut self, class: &'a str, site: Site) {
        if self.program.api.methods.contains(class) {
            let name = Token {
                kind: Kind::Name,
                text: class,
                site,
                written: site,
            };
            self.api_call(&name, &[Passed::unknown()]);
        }
    }

    pub(super) fn api_call(&mut self, name: &Token<'a>, passed: &[Passed<'a>]) -> Values<'a> {
        let calls = self.fitting_calls(name.text, passed);
        if calls.is_empty() && !self.program.api.described(name.text).is_empty() {
            self.note_options(name, passed);
            return self.external_call(name, passed);
        }
        if calls.is_empty() && !self.program.watched.contains(name.text) {
            return Values::unknown();
        }
        // Qt's, which joins a signal to a slot.
        if name.text == "connect" && passed.len() > 3 {
            return self.external_call(name, passed);
        }
        let context = self.context(name.site, name.written);
        let id = *self
            .events
            .entry((context, name.text))
            .or_insert_with(|| self.trace.add(name.text, name.site));
        let installer = self.installer.replace(id);
        // No call of the Sockets API takes a callback.
        let given = passed
            .iter()
            .filter(|_| !calls.is_empty())
            .flat_map(|it| it.values.iter());
        let callbacks = given
            .filter_map(|it| self.callback(it, name.site, &Values::unknown()))
            .collect();
        self.installer = installer;
        let arguments = passed.iter().map(|it| self.argument(it)).collect();
        self.trace.clock += 1;
        let mut described = self.program.api.described(name.text).iter();
        let is_maker = |call: &Call| call.makes() && calls.iter().any(|&it| std::ptr::eq(it, call));
        if let Some(&maker) = described.find(|(_, it)| is_maker(it)) {
            self.trace.recent.push(id);
            self.trace.makers.insert(id, maker);
        }
        let event = &mut self.trace.events[id];
        (event.arguments, event.callbacks) = (arguments, callbacks);
        (event.order, event.branch) = (self.trace.clock, self.branch);
        (event.stack, event.in_unused_code) = (self.stack.clone(), self.in_unused_code);
        (event.path, event.written) = (self.path.clone(), name.written);
        (event.installer, event.is_cut_short) = (installer, false);
        let output = OUTPUTS
            .iter()
            .find(|(it, _)| *it == name.text)
            .map(|it| it.1);
        let filled = match output.or(calls.iter().find_map(|it| it.output)) {
            Some(position) => targets(passed, position),
            None if name.text == "recvmsg" => event.member(1, &["msg_name"]).addresses().collect(),
            None => Places::new(),
        };
        if !filled.is_empty() {
            self.store(&filled, &Value::Output(id).into(), true);
        }
        if calls.iter().any(|it| it.has(Effect::GetsCertificate)) {
            self.hand_over(&passed[1.min(passed.len())..]);
        }
        if STATUSES.contains(&name.text) {
            Value::Unknown
        } else {
            Value::Result(id)
        }
        .into()
    }

    fn argument(&self, passed: &Passed<'a>) -> Argument<'a> {
        let mut contents = Vec::new();
        passed
            .values
            .addresses()
            .for_each(|id| self.memory.contents(id, &mut contents));
        // A message holds its address behind one more pointer.
        let named = contents.iter().filter(|(name, _)| *name == "msg_name");
        let addresses: Places = named.flat_map(|(_, values)| values.addresses()).collect();
        addresses
            .into_iter()
            .for_each(|id| self.memory.contents(id, &mut contents));
        Argument {
            values: passed.values.clone(),
            contents,
            switch: passed.switch,
        }
    }

    pub(super) fn external_call(&mut self, name: &Token<'a>, passed: &[Passed<'a>]) -> Values<'a> {
        let first = values(passed, 0);
        match name.text {
            "memset" | "bzero" | "explicit_bzero" | "ZeroMemory" => {
                self.store(&targets(passed, 0), &Value::Cleared.into(), true);
            }
            "memcpy" | "memmove" => self.copy_bytes(passed, 1, 0),
            "bcopy" => self.copy_bytes(passed, 0, 1),
            "inet_pton" => self.store(&targets(passed, 2), &values(passed, 1), true),
            "inet_aton" => self.store(&targets(passed, 1), &first, true),
            "BIO_get_ssl" => self.store(&targets(passed, 1), &first, true),
            "CMSG_FIRSTHDR" | "inet_ntop" | "getnameinfo" | "freeaddrinfo" => {}
            text if CONVERSIONS.contains(&text) || is_smart_pointer(text, &first) => return first,
            text if is_accessor(text) => return first.with(Value::Unknown),
            "bind" if first.iter().any(|it| matches!(it, Value::Function(_))) => return first,
            text if text.contains("alloc") => return self.allocation(name, passed),
            text if first.events().next().is_some() && is_assertion(text) => {
                drop(self.comparison("!=", &first, &Value::Int(0).into(), None))
            }
            _ => {
                self.follow_callbacks(name, passed);
                self.hand_over(passed);
                // C++ fills variables in by reference, as in `flag("--insecure", insecure)`.
                if !self.is_c()
                    && first.iter().any(|it| matches!(it, Value::Text(_)))
                    && !is_logger(name.text)
                {
                    let numbers = passed
                        .iter()
                        .filter(|it| it.values.numbers().next().is_some());
                    numbers
                        .flat_map(|it| &it.places)
                        .for_each(|&it| self.memory.blur(it));
                }
            }
        }
        Values::unknown()
    }

    /// Some allocators give the block through a pointer, and return a status.
    fn allocation(&mut self, name: &Token<'a>, passed: &[Passed<'a>]) -> Values<'a> {
        let block = Values::from(Value::Address(self.allocate(name)));
        if ["malloc", "calloc", "realloc"]
            .iter()
            .any(|it| name.text.ends_with(it))
        {
            return block;
        }
        self.hand_over(passed);
        block.with(Value::Unknown)
    }

    fn copy_bytes(&mut self, passed: &[Passed<'a>], from: usize, to: usize) {
        let sources = targets(passed, from);
        // A pointer that is no object's address stands for what it points at.
        let content = if sources.is_empty() {
            values(passed, from)
        } else {
            self.load(&sources)
        };
        self.copy(&sources, &content, &targets(passed, to), true);
    }

    /// Code out of sight may change whatever it is given the address of.
    pub(super) fn hand_over(&mut self, passed: &[Passed<'a>]) {
        for id in passed.iter().flat_map(|it| it.values.addresses()) {
            self.memory.blur(id);
        }
    }

    /// `pthread_create` and event loops pass their other arguments on to the function given.
    fn follow_callbacks(&mut self, name: &Token<'a>, passed: &[Passed<'a>]) {
        let given = || passed.iter().flat_map(|it| it.values.iter());
        for value in given() {
            if let Value::Function(id) = value
                && self.program.relevance.holds(id)
                && self
                    .visits
                    .get(&id)
                    .is_none_or(|it| it.count < MAX_CALLBACK_WALKS)
            {
                let data =
                    given().filter(|it| matches!(it, Value::Address(_)) || it.event().is_some());
                self.callback(value, name.site, &data.chain([Value::Unknown]).collect());
            }
        }
    }

    /// A smart pointer or a container stands for what it holds.
    pub(super) fn container_method(
        &mut self,
        method: &str,
        containers: &[ObjectId],
        held: &Values<'a>,
        passed: &[Passed<'a>],
    ) -> Option<Values<'a>> {
        match method {
            "get" | "release" | "front" | "back" | "at" | "value" | "c_str" | "native_handle" => {
                Some(held.clone())
            }
            "reset" | "push_back" | "emplace_back" => {
                self.store(containers, &values(passed, 0), false);
                Some(Values::unknown())
            }
            _ => None,
        }
    }
}

/// `SSL_get0_param(ssl)` and the like give a part of their argument, which stands for the whole.
fn is_accessor(name: &str) -> bool {
    const PLAIN_VALUES: Names = &["fd", "cipher", "cipher_name", "version", "servername"];
    (name.starts_with("SSL_") || name.starts_with("X509_"))
        && name.contains("_get")
        && !PLAIN_VALUES.iter().any(|it| name.ends_with(it))
}

fn is_assertion(name: &str) -> bool {
    ["assert", "ASSERT", "return_if_fail", "return_val_if_fail"]
        .iter()
        .any(|it| name.contains(it))
}

/// `SslPtr(SSL_new(ctx))`, by way of an alias.
fn is_smart_pointer(name: &str, first: &Values) -> bool {
    (name.ends_with("Ptr") || name.ends_with("_ptr")) && first.events().next().is_some()
}
