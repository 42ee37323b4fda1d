//! The attributes that are plain tables of pool indexes.

use super::{ClassView, Constant, Constants, Cursor, Flags, Index, MemberRef, Put};
use crate::Result;

/// One row of `InnerClasses` (JVMS 4.7.6).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct InnerClass {
    pub class: Index,
    /// `None` for a local or anonymous class.
    pub outer: Option<Index>,
    /// `None` for an anonymous class.
    pub simple_name: Option<Index>,
    /// The flags as the source gave them.
    pub access: Flags,
}

/// One row of `BootstrapMethods` (JVMS 4.7.23).
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct BootstrapMethod {
    pub handle: Index,
    pub arguments: Vec<Index>,
}

impl InnerClass {
    pub fn read(cursor: &mut Cursor<'_>) -> Result<Self> {
        let [class, outer, simple_name] = [Index::read(cursor)?, Index::read(cursor)?, Index::read(cursor)?];
        Ok(Self { class, outer: outer.some(), simple_name: simple_name.some(), access: Flags(cursor.u16()?) })
    }

    pub fn write_all(rows: &[Self]) -> Result<Vec<u8>> {
        let mut out = Vec::new();
        out.put_count(rows.len(), "inner classes")?;
        for row in rows {
            let [outer, simple_name] = [row.outer, row.simple_name].map(Option::unwrap_or_default);
            [row.class.0, outer.0, simple_name.0, row.access.0].into_iter().for_each(|word| out.put_u16(word));
        }
        Ok(out)
    }
}

impl BootstrapMethod {
    pub fn read(cursor: &mut Cursor<'_>) -> Result<Self> {
        Ok(Self { handle: Index::read(cursor)?, arguments: cursor.list(Index::read)? })
    }

    /// The method that the row calls.
    pub fn method<'p>(&self, pool: &'p impl Constants) -> Option<MemberRef<'p>> {
        let Ok(Constant::MethodHandle { member, .. }) = pool.get(self.handle) else { return None };
        pool.member(member).ok()
    }

    pub fn write_all(rows: &[Self]) -> Result<Vec<u8>> {
        let mut out = Vec::new();
        out.put_count(rows.len(), "bootstrap methods")?;
        for row in rows {
            out.put_u16(row.handle.0);
            out.put_count(row.arguments.len(), "bootstrap arguments")?;
            row.arguments.iter().for_each(|argument| out.put_u16(argument.0));
        }
        Ok(out)
    }
}

/// The rows of a counted table; none if the attribute is absent.
pub fn rows<'a, T>(data: Option<&'a [u8]>, read: impl FnMut(&mut Cursor<'a>) -> Result<T>) -> Result<Vec<T>> {
    data.map_or(Ok(Vec::new()), |data| Cursor::new(data).list(read))
}

impl ClassView<'_> {
    pub(crate) fn inner_classes(&self) -> Result<Vec<InnerClass>> {
        rows(self.attribute("InnerClasses"), InnerClass::read)
    }

    /// The class's own row of `InnerClasses`, if it is nested.
    pub(crate) fn own_inner_class(&self) -> Result<Option<InnerClass>> {
        let is_this = |row: &InnerClass| self.pool.class_name(row.class).is_ok_and(|name| name == self.name);
        Ok(self.inner_classes()?.into_iter().find(is_this))
    }

    pub(crate) fn bootstrap_methods(&self) -> Result<Vec<BootstrapMethod>> {
        rows(self.attribute("BootstrapMethods"), BootstrapMethod::read)
    }
}
