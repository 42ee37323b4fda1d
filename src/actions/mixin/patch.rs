//! The patch and the classes nested in it, with the names that they get in the target.

use std::sync::Arc;

use memchr::memmem;

use crate::classfile::references::Usage;
use crate::classfile::type_names::map_type_names;
use crate::classfile::view::package_of;
use crate::classfile::{ClassView, Cursor, FieldType, Index, Member, MethodType};
use crate::jvm::{Classes, Header, Lookup, Members};
use crate::source::{describe_class, describe_field, describe_method, enclosing_names};
use crate::weave::keys::class_name::ClassName;
use crate::{Error, ErrorKind, Result};

/// The class files of a patch: its own, and then those of its nested classes.
pub struct PatchFiles(Vec<Arc<[u8]>>);

impl PatchFiles {
    /// A nested class that `is_patch` is there for a target of its own, and stays behind.
    pub fn find(name: &ClassName, lookup: &Lookup<'_>, is_patch: impl Fn(&[u8]) -> bool) -> Result<Option<Self>> {
        let Some(header) = name.find(lookup)? else { return Ok(None) };
        let comes_along = |class: &[u8]| {
            matches!(class.strip_prefix(&*header.name), Some([b'$', ..]))
                && !enclosing_names(class).take_while(|outer| outer.len() > header.name.len()).any(&is_patch)
        };
        let (mut names, mut files) = (vec![header.name.to_vec()], Vec::new());
        while let Some(next) = names.get(files.len()) {
            let missing = || {
                format!("{}, a part of the patch, is not among the inputs or on the class path", describe_class(next))
            };
            let bytes = lookup.class(next)?.ok_or_else(|| Error::new(ErrorKind::MissingClass, missing()))?;
            for (_, class) in ClassView::parse(&bytes)?.pool.classes() {
                if comes_along(class) && names.iter().all(|known| known != class) {
                    names.push(class.to_vec());
                }
            }
            files.push(bytes);
        }
        Ok(Some(Self(files)))
    }

    pub fn digest(&self) -> Vec<u8> {
        blake3::hash(&self.0.concat()).as_bytes()[..8].to_vec()
    }

    /// Whether other rules have been at work on the patch itself, so that its digest says nothing.
    pub fn is_woven(&self) -> bool {
        self.0.iter().any(|bytes| memmem::find(bytes, b"classweave:").is_some())
    }
}

/// The code that merges a patch tells a method from a field by its descriptor.
fn check_descriptors(class: &ClassView<'_>) -> Result<()> {
    let is_method = |member: &Member<'_>| member.descriptor.starts_with(b"(");
    if class.methods.iter().all(is_method) && !class.fields.iter().any(is_method) {
        return Ok(());
    }
    let name = describe_class(class.name);
    Err(Error::malformed(format!("{name}, a part of the patch, is damaged: a member's descriptor is not valid")))
}

pub struct Patch<'p> {
    pub class: ClassView<'p>,
    pub nested: Vec<ClassView<'p>>,
    pub target: &'p [u8],
}

impl<'p> Patch<'p> {
    pub fn new(files: &'p PatchFiles, target: &'p [u8]) -> Result<Self> {
        let mut nested = files.0.iter().map(|bytes| ClassView::parse(bytes)).collect::<Result<Vec<_>>>()?;
        nested.iter().try_for_each(check_descriptors)?;
        Ok(Self { class: nested.remove(0), nested, target })
    }

    pub fn classes(&self) -> impl Iterator<Item = &ClassView<'p>> {
        [&self.class].into_iter().chain(&self.nested)
    }

    pub fn simple_name(&self) -> &[u8] {
        self.class.name.rsplit(|&byte| byte == b'/').next().unwrap_or_default()
    }

    /// One of the patch's own members, as a selector.
    pub fn describe(&self, member: &Member<'_>) -> String {
        if member.descriptor.starts_with(b"(") {
            describe_method(self.class.name, member.name, member.descriptor)
        } else {
            describe_field(self.class.name, member.name)
        }
    }

    /// The path of its source file below the root of the sources; empty if the class does not give it.
    pub fn source_path(&self) -> Result<Vec<u8>> {
        let Some(data) = self.class.attribute("SourceFile") else { return Ok(Vec::new()) };
        let (package, file) =
            (package_of(self.class.name), self.class.pool.utf8(Index::read(&mut Cursor::new(data))?)?);
        Ok(if package.is_empty() { file.to_vec() } else { [package, b"/", file].concat() })
    }

    /// `fix/Patch` becomes `lib/Client`, and `fix/Patch$1` becomes `lib/Client$Patch$1`.
    pub fn new_name(&self, class: &[u8]) -> Option<Vec<u8>> {
        let rest = class.strip_prefix(self.class.name)?;
        if rest.is_empty() {
            return Some(self.target.to_vec());
        }
        let comes_along = self.nested.iter().any(|nested| nested.name == class);
        comes_along.then(|| [self.target, b"$", self.simple_name(), rest].concat())
    }

    fn has_serializable_lambdas(&self) -> bool {
        self.classes().flat_map(|class| &class.methods).any(|method| method.name == b"$deserializeLambda$")
    }

    /// A name or a descriptor with the new names in it.
    pub fn translated(&self, text: &[u8], usage: Usage) -> Result<Vec<u8>> {
        Ok(self.new_text(text, usage)?.unwrap_or_else(|| text.to_vec()))
    }

    /// `None` if the text names neither the patch nor a class in it.
    pub fn new_text(&self, text: &[u8], usage: Usage) -> Result<Option<Vec<u8>>> {
        let types = |text, usage| map_type_names(text, usage, |name| Ok(self.new_name(name)));
        let replaced = |text: &[u8], from, to| Vec::from_iter(text.iter().map(|&it| if it == from { to } else { it }));
        match usage {
            Usage::KotlinText if FieldType::parse(text).is_ok() => types(text, Usage::Descriptor),
            Usage::KotlinText if text.contains(&b'.') => {
                Ok(self.new_name(&replaced(text, b'.', b'/')).map(|name| replaced(&name, b'/', b'.')))
            }
            // Serialisable lambdas and Kotlin's callable references hold internal names and descriptors as strings.
            Usage::KotlinText | Usage::Literal => match memchr::memchr(b'(', text).map(|at| text.split_at(at)) {
                Some((name, descriptor)) if MethodType::parse(descriptor).is_ok() => {
                    Ok(types(descriptor, Usage::Descriptor)?.map(|new| [name, &new].concat()))
                }
                _ => Ok(self.new_name(text).filter(|_| usage == Usage::KotlinText || self.has_serializable_lambdas())),
            },
            _ => types(text, usage),
        }
    }
}

/// Other classes, and the supertypes of the nested ones under their new names, which is enough to compute frames.
pub struct WithNested<'w> {
    pub patch: &'w Patch<'w>,
    pub others: &'w Lookup<'w>,
}

impl Classes for WithNested<'_> {
    fn header(&self, name: &[u8]) -> Result<Option<Arc<Header>>> {
        let is_it = |class: &&ClassView<'_>| self.patch.new_name(class.name).is_some_and(|new| new == name);
        let Some(nested) = self.patch.nested.iter().find(is_it) else { return self.others.header(name) };
        let mut header = Header::of(nested);
        for name in [&mut header.name].into_iter().chain(&mut header.super_name).chain(&mut header.interfaces) {
            *name = self.patch.translated(name, Usage::ClassName)?.into();
        }
        Ok(Some(Arc::new(header)))
    }

    fn members(&self, name: &[u8]) -> Result<Option<Arc<Members>>> {
        self.others.members(name)
    }
}
