//! The parts of a class that other classes depend on, owned so that they outlive its bytes.

use crate::classfile::{ClassView, Flags, Index, Member, Version, tables};

/// A class's place in the hierarchy.
#[derive(Debug, PartialEq, Eq)]
pub struct Header {
    /// Its internal name.
    pub name: Box<[u8]>,
    /// Its flags.
    pub access: Flags,
    /// `None` for `Object`.
    pub super_name: Option<Box<[u8]>>,
    /// Its direct superinterfaces.
    pub interfaces: Vec<Box<[u8]>>,
    /// The subclasses that it permits, if it is sealed.
    pub permitted: Option<Vec<Box<[u8]>>>,
}

/// The fields and methods that a class declares.
#[derive(Debug)]
pub struct Members {
    /// In file order.
    pub fields: Vec<Declared>,
    /// In file order.
    pub methods: Vec<Declared>,
}

/// A field or method, without its code or attributes.
#[derive(Debug)]
pub struct Declared {
    /// Its flags.
    pub access: Flags,
    /// Its name.
    pub name: Box<[u8]>,
    /// Its descriptor.
    pub descriptor: Box<[u8]>,
}

impl Header {
    pub(crate) fn of(class: &ClassView<'_>) -> Self {
        let interfaces = class.interface_names().map(Box::from).collect();
        let sealing = class.attribute("PermittedSubclasses").filter(|_| class.version >= Version::JAVA_17);
        let rows = sealing.and_then(|data| tables::rows(Some(data), Index::read).ok());
        let permitted =
            rows.map(|rows| rows.iter().flat_map(|&row| class.pool.class_name(row)).map(Box::from).collect());
        let (name, super_name) = (class.name.into(), class.super_name.map(Box::from));
        Self { name, access: class.access, super_name, interfaces, permitted }
    }

    /// Whether this is an interface or an annotation type.
    pub fn is_interface(&self) -> bool {
        self.access.has(Flags::INTERFACE)
    }

    /// The superclass, then the direct superinterfaces.
    pub fn parents(&self) -> impl DoubleEndedIterator<Item = &[u8]> {
        self.super_name.iter().chain(&self.interfaces).map(|name| &**name)
    }

    pub(super) fn digest(&self) -> blake3::Hash {
        let mut hasher = blake3::Hasher::new();
        hasher.update(&self.access.0.to_be_bytes());
        self.parents().for_each(|name| hash_name(&mut hasher, name));
        if let Some(permitted) = &self.permitted {
            hash_name(&mut hasher, b"");
            permitted.iter().for_each(|name| hash_name(&mut hasher, name));
        }
        hasher.finalize()
    }
}

impl Members {
    pub(super) fn of(class: &ClassView<'_>) -> Self {
        let declared = |member: &Member<'_>| Declared {
            access: member.access,
            name: member.name.into(),
            descriptor: member.descriptor.into(),
        };
        Self {
            fields: class.fields.iter().map(declared).collect(),
            methods: class.methods.iter().map(declared).collect(),
        }
    }

    pub(super) fn digest(&self) -> blake3::Hash {
        let mut hasher = blake3::Hasher::new();
        for member in self.fields.iter().chain(&self.methods) {
            hasher.update(&member.access.0.to_be_bytes());
            hash_name(&mut hasher, &member.name);
            hash_name(&mut hasher, &member.descriptor);
        }
        hasher.finalize()
    }
}

/// Modified UTF-8 holds no zero byte, so one ends a name unambiguously.
fn hash_name(hasher: &mut blake3::Hasher, name: &[u8]) {
    hasher.update(name).update(&[0]);
}
