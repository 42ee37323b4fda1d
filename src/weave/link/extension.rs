//! Checks that a class can still extend and implement its direct supertypes, and those that rules give it.

use super::LinkCheck;
use super::cause::Addition;
use crate::Result;
use crate::jvm::{Classes, ExtensionError, check_extension};
use crate::source::describe_class;

impl LinkCheck<'_> {
    pub(super) fn supertypes(&mut self) -> Result<()> {
        let class = self.class;
        let parents = class.super_name.map(|name| (name, true)).into_iter();
        let additions = self.additions_to(class.name)?;
        for (parent, is_superclass) in parents.chain(class.interface_names().map(|name| (name, false))) {
            if let Some(addition) = additions.iter().find(|addition| *addition.supertype.name == *parent) {
                self.added_supertype(addition)?;
            } else if self.shape.flags.is_some()
                || self.class_flags(parent)?.is_some()
                || self.mover(class.name, parent)?.is_some()
            {
                self.old_supertype(parent, is_superclass)?;
            }
        }
        Ok(())
    }

    fn added_supertype(&mut self, addition: &Addition) -> Result<()> {
        let name = &addition.supertype.name;
        let Some(error) = problem(&self.after, self.class.name, name, addition.is_superclass)? else { return Ok(()) };
        let problem = match error {
            ExtensionError::WrongKind if addition.is_superclass => "is an interface",
            ExtensionError::WrongKind => "is not an interface",
            ExtensionError::Final => "is final",
            ExtensionError::Hidden => "is not public",
            ExtensionError::Sealed | ExtensionError::PermittedButHidden => "is sealed",
            ExtensionError::Circular if self.class.is_interface() => "extends this interface",
            ExtensionError::Circular => "extends this class",
        };
        let reason = if addition.is_superclass {
            format!("{}: that type {problem}", addition.cannot())
        } else {
            format!("{} {problem}", describe_class(name))
        };
        self.refuse(describe_class(self.class.name), addition.supertype.rule, reason);
        Ok(())
    }

    fn old_supertype(&mut self, parent: &[u8], is_superclass: bool) -> Result<()> {
        let own = self.class.name;
        let after = problem(&self.after, own, parent, is_superclass)?;
        if after.is_none() || after == problem(&self.before, own, parent, is_superclass)? {
            return Ok(());
        }
        match after {
            Some(ExtensionError::Final) => {
                let reason = format!("it cannot be final: {} extends it", describe_class(own));
                self.refuse(describe_class(parent), self.class_flags(parent)?.map(|flags| flags.rule), reason);
            }
            Some(ExtensionError::Hidden) => self.refuse_hidden_class(describe_class(own), parent, "extends it")?,
            Some(ExtensionError::PermittedButHidden) => {
                let rule = self.mover(own, parent)?.or(self.shape.flags.map(|flags| flags.rule));
                let reason =
                    format!("it must be public to extend the sealed {} from another package", describe_class(parent));
                self.refuse(describe_class(own), rule, reason);
            }
            // The others come only of an added supertype, and the class that gets it reports them.
            _ => {}
        }
        Ok(())
    }
}

fn problem(classes: &dyn Classes, class: &[u8], parent: &[u8], is_superclass: bool) -> Result<Option<ExtensionError>> {
    let Some((class, parent)) = classes.header(class)?.zip(classes.header(parent)?) else { return Ok(None) };
    check_extension(classes, &class, &parent, is_superclass)
}
