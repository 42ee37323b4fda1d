//! The rules that hold between a class and its supertypes (JVMS 4.10, 5.3.5).

use super::judge::Examiner;
use super::require;
use crate::Result;
use crate::analysis::{Type, Types};
use crate::classfile::view::package_of;
use crate::classfile::{Flags, Member, mutf8};

impl Examiner<'_> {
    pub fn check_supertypes(&mut self, types: &Types) -> Result<()> {
        let superclass = self.class.super_name.filter(|name| *name != types.name(Type::OBJECT));
        let interfaces = self.class.interface_names().map(|name| (name, true));
        for (name, is_interface) in superclass.map(|name| (name, false)).into_iter().chain(interfaces) {
            let shown = || mutf8::dotted(name);
            require!(name != self.class.name, "it is its own supertype");
            let Some(header) = self.subtyping.lookup.header(name)? else {
                self.unchecked.count(name);
                continue;
            };
            require!(header.is_interface() || !is_interface, "it implements {}, which is a class", shown());
            require!(!header.is_interface() || is_interface, "it extends {}, which is an interface", shown());
            require!(!header.access.has(Flags::FINAL), "it extends {}, which is final", shown());
            let is_visible = header.access.has(Flags::PUBLIC) || package_of(name) == package_of(self.class.name);
            require!(is_visible, "its supertype {} is neither public nor in its package", shown());
            let permits = header.permitted.as_ref().is_none_or(|names| names.iter().any(|it| **it == *self.class.name));
            require!(permits, "its supertype {} is sealed, and does not permit it", shown());
            let inherited = self.subtyping.lookup.supertypes(name)?;
            let is_circular = inherited.iter().flatten().any(|header| header.parents().any(|it| it == self.class.name));
            require!(!is_circular, "it is a supertype of its own supertype {}", shown());
        }
        Ok(())
    }

    /// Fails if `method` overrides a final method.
    pub fn check_override(&mut self, types: &Types, method: &Member<'_>) -> Result<()> {
        if method.access.has(Flags::PRIVATE | Flags::STATIC) || method.name.starts_with(b"<") {
            return Ok(());
        }
        for &superclass in &self.superclasses {
            let owner = types.name(superclass);
            let Some(members) = self.subtyping.lookup.members(owner)? else {
                self.unchecked.count(owner);
                break;
            };
            let is_near = package_of(owner) == package_of(self.class.name);
            let overrides_final = members.methods.iter().any(|other| {
                other.access.only(Flags::FINAL | Flags::PRIVATE | Flags::STATIC) == Flags::FINAL
                    && (is_near || other.access.has(Flags::PUBLIC | Flags::PROTECTED))
                    && (&*other.name, &*other.descriptor) == (method.name, method.descriptor)
            });
            require!(!overrides_final, "it overrides a final method of {}", mutf8::dotted(owner));
        }
        Ok(())
    }
}
