//! Checks that the JDK still finds the members of a class that it calls by reflection.

use super::LinkCheck;
use super::cause::describe;
use crate::classfile::Flags;
use crate::jvm::{Classes, NameAndType, OBJECT, SERIALIZABLE, Truth, Visibility, is_subtype, jdk_use, resolve};
use crate::source::{Subject, describe_class};
use crate::weave::editing::adapter::is_serializable;
use crate::{Error, Result};

const NO_ARGUMENTS: NameAndType<'static> = NameAndType { name: b"<init>", descriptor: b"()V" };

impl LinkCheck<'_> {
    pub(super) fn members_that_the_jdk_calls(&mut self) -> Result<()> {
        for change in self.shape.members() {
            let used = jdk_use(&self.before, self.original.class, change.name_and_type(), change.old)?;
            let reason = match (used, change.new) {
                (Some(used), None) => format!("it cannot be removed: {} uses it", used.user),
                (Some(used), Some(new)) if !used.allows(change.old, new) => {
                    format!("its flags cannot change in this way: {} depends on them", used.user)
                }
                (None, None) if *change.name == *b"$deserializeLambda$" && self.has_serializable_lambda()? => {
                    "it cannot be removed: serialisation uses it".to_owned()
                }
                _ => continue,
            };
            self.refuse(self.original.describe(change.definition), change.rule, reason);
        }
        Ok(())
    }

    fn has_serializable_lambda(&self) -> Result<bool> {
        for lambda in Subject::new(self.class, self.original.input, self.program.before).lambdas()? {
            if is_serializable(self.class, lambda)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// To read an object, the JDK calls the constructor with no arguments of its first superclass that is not serialisable.
    pub(super) fn serialization_constructor(&mut self) -> Result<()> {
        let own = self.class.name;
        let Some(superclass) = self.class.super_name.filter(|name| *name != OBJECT) else { return Ok(()) };
        let change = self.member_change(superclass, NO_ARGUMENTS)?.map(|change| change.rule);
        let cause = change.or(self.mover(own, superclass)?).or(self.shape.superclass.as_ref().map(|added| added.rule));
        let Some(rule) = cause else { return Ok(()) };
        let old_superclass = self.original.class.super_name.unwrap_or(OBJECT);
        if can_be_read(&self.before, own, old_superclass)? == Some(true)
            && can_be_read(&self.after, own, superclass)? == Some(false)
        {
            let reason = format!(
                "serialisation needs this constructor to read a {}, and after the change could no longer call it",
                describe_class(own)
            );
            self.refuse(describe(superclass, NO_ARGUMENTS), rule, reason);
        }
        Ok(())
    }

    /// Serialisation calls these where a class inherits them, which for a package-private one depends on the packages.
    pub(super) fn inherited_serialization_methods(&mut self) -> Result<()> {
        let own = self.class.name;
        if !self.program.rules.renamings.is_any() || is_subtype(&self.before, own, SERIALIZABLE)? != Truth::Yes {
            return Ok(());
        }
        for name in [&b"readResolve"[..], b"writeReplace"] {
            let method = NameAndType { name, descriptor: b"()Ljava/lang/Object;" };
            if let Some(found) = resolve(&self.after, own, method)?.found()
                && Visibility::of(found.access) == Visibility::Package
                && let Some(rule) = self.mover(own, &found.owner.name)?
            {
                let reason = format!(
                    "moving the class to another package would change whether serialisation calls this method for {}",
                    describe_class(own)
                );
                self.refuse(describe(&found.owner.name, method), rule, reason);
            }
        }
        Ok(())
    }

    /// The JDK makes a class for each annotation that it reads, which must be able to use the types of the elements.
    pub(super) fn annotation_elements(&mut self) -> Result<()> {
        let own = self.class.name;
        for method in self.class.methods.iter().filter(|_| self.class.access.has(Flags::ANNOTATION)) {
            let Some(start) = method.descriptor.iter().position(|&byte| byte == b'L') else { continue };
            let Some(element) = method.descriptor[start + 1..].strip_suffix(b";") else { continue };
            if proxy_can_use(&self.before, own, element)? && !proxy_can_use(&self.after, own, element)? {
                let flags = self.class_flags(element)?.or(self.class_flags(own)?).map(|flags| flags.rule);
                let reason = format!(
                    "after the change, the JDK could no longer read this annotation element, because {} is not public",
                    describe_class(element)
                );
                self.refuse(describe(own, method.into()), flags.or(self.mover(own, element)?), reason);
            }
        }
        Ok(())
    }
}

/// The proxy of a public interface is in a package of the JDK's, and that of any other in the interface's own.
fn proxy_can_use(classes: &dyn Classes, interface: &[u8], class: &[u8]) -> Result<bool> {
    let is_public = |name| Ok::<_, Error>(classes.header(name)?.is_none_or(|header| header.access.has(Flags::PUBLIC)));
    Ok(is_public(class)? || !is_public(interface)? && classes.same_package(interface, class)?)
}

/// `None` unless `class` is the first serialisable class below `superclass`.
fn can_be_read(classes: &dyn Classes, class: &[u8], superclass: &[u8]) -> Result<Option<bool>> {
    if is_subtype(classes, class, SERIALIZABLE)? != Truth::Yes
        || is_subtype(classes, superclass, SERIALIZABLE)? != Truth::No
    {
        return Ok(None);
    }
    let access = classes.members(superclass)?.and_then(|members| Some(members.find(NO_ARGUMENTS)?.access));
    let visibility = Visibility::of(access.unwrap_or(Flags::PRIVATE));
    let narrowest = if classes.same_package(class, superclass)? { Visibility::Package } else { Visibility::Protected };
    Ok(Some(visibility >= narrowest))
}
