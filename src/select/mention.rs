//! Where a class file mentions another class: in a declaration, an annotation or an instruction.

use foldhash::{HashMap, HashSet};
use memchr::memmem;

use super::Selector;
use super::subtype::certain;
use crate::Result;
use crate::classfile::references::{Holder, Reference, Usage};
use crate::classfile::tables::BootstrapMethod;
use crate::classfile::type_names::map_type_names;
use crate::classfile::{ClassView, Constant, Constants, Flags};
use crate::jvm::Truth;
use crate::source::{Ancestry, Definition, Subject};

/// One mention of a class.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ClassMention {
    /// The class, field or method whose declaration or code has it.
    pub holder: Definition,
    /// The offset of the first instruction on its line that has it; `None` if it is in the declaration.
    pub offset: Option<u32>,
    /// The internal name of the class that is mentioned.
    pub class: Box<[u8]>,
}

impl ClassMention {
    /// The source line, if it is in code that has lines.
    pub fn line(&self, class: &ClassView<'_>) -> Option<u16> {
        let Definition::Method(method) = self.holder else { return None };
        class.source_line(&class.methods[method], self.offset?)
    }
}

impl Selector {
    /// The mentions of the classes that it matches, or might match but for a missing class. One line counts once.
    pub(super) fn mentions(&self, subject: &Subject<'_>) -> Result<Vec<(ClassMention, Truth)>> {
        let (class, mut found) = (subject.class, Vec::new());
        if self.has_member() || !self.may_be_named_in(class) {
            return Ok(found);
        }
        let (bootstraps, mut truths, mut seen) = (class.bootstrap_methods()?, HashMap::default(), HashSet::default());
        for reference in class.references()?.iter().filter(|reference| is_written(class, reference)) {
            for name in names_behind(class, &bootstraps, reference)?.into_iter().filter(|name| **name != *class.name) {
                if !truths.contains_key(&name) {
                    truths.insert(name.clone(), self.matches_mentioned(subject, &name)?);
                }
                let truth = truths[&name].clone();
                if truth == Truth::No {
                    continue;
                }
                let mention = mention_at(class, reference, name)?;
                if seen.insert((mention.holder, mention.offset.map(|_| mention.line(class)), mention.class.clone())) {
                    found.push((mention, truth));
                }
            }
        }
        Ok(found)
    }

    /// Most classes have no word of the name in their constant pool, and need not be walked.
    fn may_be_named_in(&self, class: &ClassView<'_>) -> bool {
        // A signature has a class that is nested in a generic one in two parts.
        let is_there = |part: &[u8]| memmem::find(class.pool.bytes(), part).is_some();
        let occurs = |word: &Vec<u8>| word.split(|byte| b"/$".contains(byte)).all(is_there);
        self.class_words().is_none_or(|words| words.iter().any(occurs))
    }

    /// Annotations and modifiers are those of the class that is mentioned.
    pub(super) fn matches_mentioned(&self, subject: &Subject<'_>, class: &[u8]) -> Result<Truth> {
        let by_name = match self.owner.matches(class) {
            false if self.subtypes => Ancestry::of(class, subject.lookup)?.includes(&self.owner, subject.lookup)?,
            is_named => certain(is_named),
        };
        if by_name == Truth::No || self.conditions.is_empty() {
            return Ok(by_name);
        }
        let holds = subject.visit(class, |other| Ok(self.condition_miss(other, Definition::Class, true)?.is_none()))?;
        Ok(match holds {
            Some(true) => by_name,
            Some(false) => Truth::No,
            None => Truth::Unknown(class.into()),
        })
    }
}

/// Whether the source has it. The rest is a compiler's bookkeeping, which repeats what is written elsewhere.
fn is_written(class: &ClassView<'_>, reference: &Reference<'_>) -> bool {
    let is_bridge =
        matches!(reference.holder, Holder::Method(method) if class.methods[method].access.has(Flags::BRIDGE));
    !is_bridge
        && !matches!(reference.usage, Usage::Possible | Usage::KotlinText)
        && reference.attribute != b"ScalaInlineInfo"
        && !matches!(reference.attribute, b"InnerClasses" | b"EnclosingMethod" | b"NestHost" | b"NestMembers")
        && !matches!(
            reference.attribute,
            b"StackMapTable" | b"LocalVariableTable" | b"LocalVariableTypeTable" | b"Record"
        )
}

/// The classes that a reference leads to. Of a bootstrap method only the arguments count.
fn names_behind(
    class: &ClassView<'_>,
    bootstraps: &[BootstrapMethod],
    reference: &Reference<'_>,
) -> Result<Vec<Box<[u8]>>> {
    let (mut names, mut waiting, mut seen) = (Vec::new(), vec![(reference.index, reference.usage)], Vec::new());
    while let Some((index, usage)) = waiting.pop() {
        let Ok(mut constant) = class.pool.get(index) else { continue };
        match constant {
            Constant::Utf8(text) => {
                map_type_names(text, usage, |name| {
                    names.push(name.into());
                    Ok(None)
                })?;
            }
            // A damaged class may have a cycle.
            _ if seen.contains(&index) => continue,
            Constant::Dynamic { bootstrap, .. } | Constant::InvokeDynamic { bootstrap, .. } => {
                let arguments = bootstraps.get(usize::from(bootstrap)).into_iter().flat_map(|row| &row.arguments);
                waiting.extend(arguments.map(|&argument| (argument, Usage::Plain)));
            }
            _ => {}
        }
        seen.push(index);
        waiting.extend(constant.operands().map(|(operand, usage)| (*operand, usage)));
    }
    Ok(names)
}

fn mention_at(class: &ClassView<'_>, reference: &Reference<'_>, name: Box<[u8]>) -> Result<ClassMention> {
    let (holder, code) = match reference.holder {
        Holder::Class => (Definition::Class, None),
        Holder::Field(field) => (Definition::Field(field), None),
        Holder::Method(method) => (Definition::Method(method), class.code(&class.methods[method])?),
    };
    let offset =
        code.and_then(|code| reference.at.checked_sub(class.offset_of(code.bytes)).filter(|&at| at < code.bytes.len()));
    Ok(ClassMention { holder, offset: offset.map(|offset| offset as u32), class: name })
}
