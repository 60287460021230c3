//! The things that have a timeline.

use prequel_reduce::{Issue, Kind};

use crate::{Error, Result};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Subject {
    /// A function, macro, type, constant, variable or `CONFIG_` symbol.
    Name(String),
    Member {
        container: Option<String>,
        name: String,
    },
    /// The path as it is included.
    Header(String),
}

impl Subject {
    /// Reads a name as people write it: `kfree()`, `struct file`, `file->f_op`, `<linux/fs.h>`.
    pub fn parse(written: &str) -> Result<Self> {
        let text = written
            .trim()
            .trim_matches(['<', '>', '"'])
            .trim_end_matches("()");
        let untagged = ["struct ", "union ", "enum "]
            .iter()
            .find_map(|tag| text.strip_prefix(tag));
        let text = untagged
            .unwrap_or(text)
            .trim_start()
            .replace("->", ".")
            .replace("::", ".");
        let is_name = |name: &str| {
            !name.is_empty()
                && name
                    .bytes()
                    .all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
        };
        let is_access = untagged.is_some() || written.contains("->") || written.contains("::");
        match text.rsplit_once('.') {
            Some((stem, "h"))
                if !is_access && !stem.is_empty() && !stem.contains(char::is_whitespace) =>
            {
                Ok(Self::Header(text))
            }
            Some((container, name)) if is_name(name) && container.split('.').all(is_name) => {
                Ok(Self::Member {
                    container: Some(container.to_owned()),
                    name: name.to_owned(),
                })
            }
            None if is_name(&text) => Ok(Self::Name(text)),
            _ => Err(Error::NotAName(written.to_owned())),
        }
    }

    /// `None` where history has nothing to say, as of a member whose struct is unknown.
    pub fn of(issue: &Issue) -> Option<Self> {
        let name = issue.symbol.clone().filter(|_| !issue.lacks_container())?;
        let container = issue.container.clone();
        match issue.kind {
            Kind::BuildSetup => None,
            Kind::MissingHeader => Some(Self::Header(name)),
            _ if container.is_some() => Some(Self::Member { container, name }),
            _ => Some(Self::Name(name)),
        }
    }

    pub fn name(&self) -> &str {
        let (Self::Name(name) | Self::Member { name, .. } | Self::Header(name)) = self;
        name
    }

    pub fn container(&self) -> Option<&str> {
        match self {
            Self::Member { container, .. } => container.as_deref(),
            _ => None,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_are_read_as_people_write_them() {
        let member = Subject::Member {
            container: Some("file".into()),
            name: "f_op".into(),
        };
        assert_eq!(Subject::parse("file.f_op").unwrap(), member);
        assert_eq!(Subject::parse(" struct file->f_op").unwrap(), member);
        assert_eq!(
            Subject::parse("kfree()").unwrap(),
            Subject::Name("kfree".into())
        );
        assert_eq!(
            Subject::parse("<linux/fs.h>").unwrap(),
            Subject::Header("linux/fs.h".into())
        );
        for access in ["sk_buff->h", "sk_buff::h", "struct sk_buff.h"] {
            assert_eq!(Subject::parse(access).unwrap().container(), Some("sk_buff"));
        }
        for bad in ["", "a b", "a..b", "x; y", ".h"] {
            assert!(Subject::parse(bad).is_err(), "{bad}");
        }
    }
}
