//! The rules that hold between a class and its supertypes (JVMS 4.10, 5.3.5).

use super::judge::Examiner;
use super::require;
use crate::classfile::{Flags, Member, mutf8};
use crate::jvm::{
    ExtensionError, Header, NameAndType, OBJECT, Resolved, check_extension, is_virtual, overridden_final, superclasses,
};
use crate::{Error, Result};

impl Examiner<'_> {
    pub fn check_supertypes(&mut self) -> Result<()> {
        let (classes, own) = (self.subtyping.classes, Header::of(self.class));
        let superclass = self.class.super_name.filter(|name| *name != OBJECT).map(|name| (name, true));
        for (name, is_superclass) in superclass.into_iter().chain(self.class.interface_names().map(|it| (it, false))) {
            require!(name != self.class.name, "it is its own supertype");
            let Some(parent) = classes.header(name)? else {
                self.unchecked.count(name);
                continue;
            };
            let Some(error) = check_extension(classes, &own, &parent, is_superclass)? else { continue };
            let parent = mutf8::dotted(name);
            return Err(Error::malformed(match error {
                ExtensionError::WrongKind if is_superclass => format!("it extends {parent}, which is an interface"),
                ExtensionError::WrongKind => format!("it implements {parent}, which is a class"),
                ExtensionError::Final => format!("it extends {parent}, which is final"),
                ExtensionError::Hidden => format!("its supertype {parent} is neither public nor in its package"),
                ExtensionError::Sealed => format!("its supertype {parent} is sealed, and does not permit it"),
                ExtensionError::PermittedButHidden => {
                    format!("its supertype {parent} is sealed and in another package, so it must be public")
                }
                ExtensionError::Circular => format!("it is a supertype of its own supertype {parent}"),
            }));
        }
        Ok(())
    }

    /// Fails if `method` overrides a final method.
    pub fn check_override(&mut self, method: &Member<'_>) -> Result<()> {
        if !is_virtual(method.access) || NameAndType::from(method).is_initializer() {
            return Ok(());
        }
        if !self.inherits_final(method.into())? {
            return Ok(());
        }
        match overridden_final(self.subtyping.classes, self.class.name, method.into())? {
            Resolved::Found(found) => {
                Err(Error::malformed(format!("it overrides a final method of {}", mutf8::dotted(&found.owner.name))))
            }
            Resolved::Unknown(missing) => {
                self.unchecked.count(&missing);
                Ok(())
            }
            Resolved::Absent => Ok(()),
        }
    }

    /// Whether any superclass declares such a method as final. This is quicker to tell than whether that is overridden.
    fn inherits_final(&mut self, method: NameAndType<'_>) -> Result<bool> {
        if self.inherited.is_empty() {
            let classes = self.subtyping.classes;
            for superclass in superclasses(classes, self.class.name)?.into_iter().skip(1) {
                // For one that is missing, only the whole question has the right answer.
                let Ok(superclass) = superclass else {
                    self.inherited.clear();
                    return Ok(true);
                };
                self.inherited.extend(classes.members(&superclass.name)?);
            }
        }
        Ok(self.inherited.iter().filter_map(|members| members.find(method)).any(|it| it.access.has(Flags::FINAL)))
    }
}
