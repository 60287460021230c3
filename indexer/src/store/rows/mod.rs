//! The tables that hold one row for each commit, file change or path.

mod changes;
mod commits;
mod paths;

use rusqlite::ToSql;
use rusqlite::types::{Assign, FromSql, FromSqlError, FromSqlResult, ValueRef};

pub use changes::*;
pub use commits::*;
pub(crate) use paths::*;

use crate::Oid;

impl ToSql for Oid {
    fn to_sql(&self, target: Assign) -> rusqlite::Result<()> {
        self.as_bytes().to_sql(target)
    }
}

impl FromSql for Oid {
    fn column_result(value: ValueRef<'_>) -> FromSqlResult<Self> {
        Self::from_bytes(value.as_blob()?).ok_or(FromSqlError::InvalidType)
    }
}
