//! Uses that name a member and leave the rest to run time, as Groovy's do.

use crate::Result;
use crate::classfile::{Flags, MethodType};
use crate::jvm::{Declared, Lookup, OBJECT, Truth, supertypes};

/// One place in code that finds a member by its name.
#[derive(Clone, Debug)]
pub struct DynamicUse {
    /// The method whose code holds it.
    pub method: usize,
    pub offset: u32,
    pub kind: DynamicKind,
    /// `<init>` where it makes an object.
    pub name: Box<[u8]>,
    pub receiver: Receiver,
    /// Whether the receiver is `this` or the code's own class, as it is where the source names none.
    pub is_on_self: bool,
    /// How many arguments a call passes, if that is certain.
    pub arguments: Option<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DynamicKind {
    Call,
    /// Of a property: a field, or its getter.
    Read,
    /// Of a property: a field, or its setter.
    Write,
}

/// What the code says of the thing whose member is used.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Receiver {
    /// The class with this internal name, for a static member or a constructor.
    Class(Box<[u8]>),
    /// An object of this class, or of any below it.
    Instance(Box<[u8]>),
}

/// A member that a dynamic use may lead to.
pub struct Candidate {
    pub owner: Box<[u8]>,
    pub member: Declared,
}

impl DynamicUse {
    /// The names of the methods that it may call.
    pub fn method_names(&self) -> Vec<Vec<u8>> {
        let accessor = |prefix: &[u8]| {
            let mut name = [prefix, &self.name].concat();
            name.get_mut(prefix.len()).into_iter().for_each(u8::make_ascii_uppercase);
            name
        };
        match self.kind {
            DynamicKind::Call => vec![self.name.to_vec()],
            DynamicKind::Read => vec![accessor(b"get"), accessor(b"is")],
            DynamicKind::Write => vec![accessor(b"set")],
        }
    }

    /// The class in which the search for the member begins.
    pub fn receiver_class(&self) -> &[u8] {
        let (Receiver::Class(name) | Receiver::Instance(name)) = &self.receiver;
        name
    }

    /// Whether the receiver may turn out to be the class `other`, or an object of it.
    pub fn may_be_on(&self, other: &[u8], lookup: &Lookup<'_>) -> Result<bool> {
        Ok(match &self.receiver {
            Receiver::Class(name) => **name == *other,
            Receiver::Instance(name) => **name == *OBJECT || lookup.is_subtype(other, name)? != Truth::No,
        })
    }

    /// The members that it may lead to if the receiver is of this class, the nearest first.
    pub fn candidates_in(&self, class: &[u8], lookup: &Lookup<'_>) -> Result<Vec<Candidate>> {
        let (mut found, names) = (Vec::new(), self.method_names());
        let is_constructor = *self.name == *b"<init>";
        let wants_static = matches!(self.receiver, Receiver::Class(_)) && !is_constructor;
        for header in supertypes(lookup, class)?.into_iter().flatten() {
            let Some(members) = lookup.members(&header.name)? else { continue };
            let fields = members.fields.iter().filter(|it| self.kind != DynamicKind::Call && *it.name == *self.name);
            let methods =
                members.methods.iter().filter(|it| names.iter().any(|name| **name == *it.name) && self.can_call(it));
            for member in methods.chain(fields) {
                if (!wants_static || member.access.has(Flags::STATIC)) && (!is_constructor || *header.name == *class) {
                    found.push(Candidate { owner: header.name.clone(), member: member.clone() });
                }
            }
        }
        if self.arguments == Some(0) && found.iter().any(|it| it.member.descriptor.starts_with(b"()")) {
            found.retain(|it| it.member.descriptor.starts_with(b"()"));
        }
        Ok(found)
    }

    /// Groovy spreads arguments into any array that comes last, and passes null for a lone one if no overload does without.
    fn can_call(&self, method: &Declared) -> bool {
        let Ok(parameters) = MethodType::parse(&method.descriptor).map(MethodType::parameters) else { return false };
        let count = parameters.clone().count();
        match (self.kind, self.arguments) {
            (DynamicKind::Read, _) => count == 0,
            (DynamicKind::Write, _) => count == 1,
            (DynamicKind::Call, None) => true,
            (DynamicKind::Call, Some(given)) => {
                let is_varargs = parameters.last().is_some_and(|last| last.element().is_some());
                given == count
                    || (given, count) == (0, 1) && *self.name != *b"<init>"
                    || is_varargs && given + 1 >= count
            }
        }
    }
}
