//! The parts of a class that other classes depend on, owned so that they outlive its bytes.

use std::hash::BuildHasher;

use foldhash::fast::FixedState;

use crate::classfile::annotation::annotations;
use crate::classfile::{ClassView, Cursor, Flags, Index, Member, MemberRef, Version, tables};

/// A class's place in the hierarchy.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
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
    /// The class that it names as the host of its nest.
    pub(crate) nest_host: Option<Box<[u8]>>,
    /// If it is an annotation, those that it has itself.
    pub(crate) annotations: Vec<Box<[u8]>>,
}

/// The fields and methods that a class declares.
#[derive(Debug, Default, Hash)]
pub struct Members {
    /// In file order.
    pub fields: Vec<Declared>,
    /// In file order.
    pub methods: Vec<Declared>,
    /// The hash of each member's name and descriptor, with its position among the fields and then the methods. Sorted.
    by_hash: Vec<(u32, u32)>,
}

/// A field or method, without its code or attributes.
#[derive(Clone, Debug, Hash)]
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
        let nesting = class.attribute("NestHost").filter(|_| class.version >= Version::JAVA_11);
        let host = nesting.and_then(|data| Index::read(&mut Cursor::new(data)).ok());
        let nest_host = host.and_then(|host| class.pool.class_name(host).ok()).map(Box::from);
        Self {
            name,
            access: class.access,
            super_name,
            interfaces,
            permitted,
            nest_host,
            annotations: meta_annotations(class),
        }
    }

    /// Whether this is an interface or an annotation type.
    pub fn is_interface(&self) -> bool {
        self.access.has(Flags::INTERFACE)
    }

    /// The superclass, then the direct superinterfaces.
    pub fn parents(&self) -> impl DoubleEndedIterator<Item = &[u8]> {
        self.super_name.iter().chain(&self.interfaces).map(|name| &**name)
    }
}

impl Members {
    pub(crate) fn new(fields: Vec<Declared>, methods: Vec<Declared>) -> Self {
        let hashes = fields.iter().chain(&methods).map(|member| member.name_and_type().short_hash());
        let mut by_hash = Vec::from_iter(hashes.zip(0..));
        by_hash.sort_unstable();
        Self { fields, methods, by_hash }
    }

    pub(crate) fn of(class: &ClassView<'_>) -> Self {
        let declared = |member: &Member<'_>| Declared {
            access: member.access,
            name: member.name.into(),
            descriptor: member.descriptor.into(),
        };
        Self::new(class.fields.iter().map(declared).collect(), class.methods.iter().map(declared).collect())
    }

    pub(crate) fn find(&self, member: NameAndType<'_>) -> Option<&Declared> {
        let wanted = member.short_hash();
        let alike = self.by_hash[self.by_hash.partition_point(|&(hash, _)| hash < wanted)..].iter();
        let mut alike = alike.take_while(|&&(hash, _)| hash == wanted).map(|&(_, position)| self.at(position));
        alike.find(|declared| declared.name_and_type() == member)
    }

    fn at(&self, position: u32) -> &Declared {
        let position = position as usize;
        self.fields.get(position).unwrap_or_else(|| &self.methods[position - self.fields.len()])
    }
}

impl Declared {
    pub(crate) fn name_and_type(&self) -> NameAndType<'_> {
        NameAndType { name: &self.name, descriptor: &self.descriptor }
    }
}

/// The JVM ignores a table of annotations that is malformed.
fn meta_annotations(class: &ClassView<'_>) -> Vec<Box<[u8]>> {
    if !class.access.has(Flags::ANNOTATION) {
        return Vec::new();
    }
    let all = annotations(class.attributes, &class.pool).unwrap_or_default();
    let descriptors = all.iter().filter_map(|annotation| class.pool.utf8(annotation.descriptor).ok());
    descriptors.filter_map(|descriptor| descriptor.strip_prefix(b"L")?.strip_suffix(b";")).map(Box::from).collect()
}

/// A member's name and descriptor. The descriptor tells a field from a method.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct NameAndType<'n> {
    pub name: &'n [u8],
    pub descriptor: &'n [u8],
}

impl<'n> From<MemberRef<'n>> for NameAndType<'n> {
    fn from(member: MemberRef<'n>) -> Self {
        Self { name: member.name, descriptor: member.descriptor }
    }
}

impl<'n> From<&Member<'n>> for NameAndType<'n> {
    fn from(member: &Member<'n>) -> Self {
        Self { name: member.name, descriptor: member.descriptor }
    }
}

impl NameAndType<'_> {
    fn short_hash(self) -> u32 {
        FixedState::default().hash_one(self) as u32
    }

    pub fn is_method(self) -> bool {
        self.descriptor.starts_with(b"(")
    }

    /// Whether it is a constructor or a static initialiser.
    pub fn is_initializer(self) -> bool {
        self.is_method() && self.name.starts_with(b"<")
    }
}
