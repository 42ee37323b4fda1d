//! Where in the source a class or a method's code is written, when a compiler has moved it out.

use super::{MethodRole, Subject, made};
use crate::Result;
use crate::classfile::{Constants, Cursor, Index};

/// How many classes, or lambdas, may enclose one another. It also ends a cycle in a damaged class.
pub const MAX_NESTING: usize = 64;

/// A class's name, then those of the classes that it is nested in.
pub fn enclosing_names(name: &[u8]) -> impl Iterator<Item = &[u8]> {
    std::iter::once(name).chain(memchr::memrchr_iter(b'$', name).map(|at| &name[..at]))
}

impl Subject<'_> {
    /// The method in whose source this one's code is written: itself, unless a compiler moved the code out.
    pub fn host(&self, mut method: usize) -> Result<usize> {
        for _ in 0..MAX_NESTING {
            method = made::host(self.class, self.class.methods[method].name).unwrap_or(method);
            if self.role(method) != MethodRole::Lambda {
                break;
            }
            let is_maker = |maker: usize| self.class.methods[maker].name != b"$deserializeLambda$";
            let lambda = self.lambdas()?.iter().find(|lambda| lambda.body == Some(method) && is_maker(lambda.method));
            let Some(lambda) = lambda else { break };
            method = lambda.method;
        }
        Ok(self.language().served_method(self, method).unwrap_or(method))
    }
}

/// Where a nested class is declared.
pub struct Enclosing<'a> {
    pub class: &'a [u8],
    /// The name and descriptor of the method, for a local or anonymous class (JVMS 4.7.7).
    pub method: Option<(&'a [u8], &'a [u8])>,
}

pub fn enclosure<'a>(subject: &Subject<'a>) -> Result<Option<Enclosing<'a>>> {
    let pool = &subject.class.pool;
    let (outer, method) = match subject.class.attribute("EnclosingMethod").map(Cursor::new) {
        Some(mut cursor) => (Index::read(&mut cursor)?.some(), Index::read(&mut cursor)?.some()),
        None => (subject.class.own_inner_class()?.and_then(|row| row.outer), None),
    };
    let method = method.map(|index| pool.name_and_type(index)).transpose()?;
    outer.map(|outer| Ok(Enclosing { class: pool.class_name(outer)?, method })).transpose()
}
