//! The verifier's view of the hierarchy. What a missing class leaves open passes, and is counted.

use std::sync::Arc;

use foldhash::HashMap;

use super::Unchecked;
use crate::Result;
use crate::analysis::{ClassHead, Joiner, Judge, SlotAt, Subtyping, Type, Types};
use crate::classfile::ClassView;
use crate::jvm::{Classes, Members, Truth};

/// What the checks of one class share.
pub struct Examiner<'e> {
    pub class: &'e ClassView<'e>,
    pub subtyping: Subtyping<'e>,
    pub unchecked: Unchecked,
    /// From the nearest.
    pub superclasses: Vec<Type>,
    /// The last of them, if it cannot be found.
    pub missing_superclass: Option<Type>,
    /// What the superclasses declare, once that has been read.
    pub inherited: Vec<Arc<Members>>,
    /// Whether the first type may be used as the second. Each question is asked, and counted, once.
    answers: HashMap<(Type, Type), bool>,
}

impl<'e> Examiner<'e> {
    pub fn new(class: &'e ClassView<'e>, types: &mut Types, classes: &'e dyn Classes) -> Result<Self> {
        let ClassView { version, this_class, super_class, .. } = *class;
        let head = ClassHead { version, this_class, super_class, is_interface: class.is_interface() };
        let (mut subtyping, this) = (head.subtyping(&class.pool, types, classes)?, types.named(class.name));
        let (mut superclasses, is_cut_short) = subtyping.ancestry(types, this, Type::OBJECT)?;
        superclasses.remove(0);
        let missing_superclass = superclasses.last().copied().filter(|_| is_cut_short);
        let (unchecked, inherited, answers) = Default::default();
        Ok(Self { class, subtyping, unchecked, superclasses, missing_superclass, inherited, answers })
    }
}

impl Judge for &mut Examiner<'_> {
    fn inspects(&self, _: &[Type]) -> bool {
        true
    }

    fn accepts(&mut self, types: &mut Types, found: Type, wanted: Type) -> Result<bool> {
        if wanted == Type::OBJECT || found == Type::UNKNOWN {
            return Ok(true);
        } else if let Some(&answer) = self.answers.get(&(found, wanted)) {
            return Ok(answer);
        }
        let truth = self.subtyping.is_assignable(types, found, wanted)?;
        if let Truth::Unknown(missing) = &truth {
            self.unchecked.count(missing);
        }
        self.answers.insert((found, wanted), truth != Truth::No);
        Ok(truth != Truth::No)
    }
}

impl Joiner for &mut Examiner<'_> {
    fn join(&mut self, types: &mut Types, a: Type, b: Type, _: SlotAt) -> Result<Type> {
        Ok(self.subtyping.join(types, a, b)?.unwrap_or_else(|missing| {
            self.unchecked.count(types.name(missing));
            Type::UNKNOWN
        }))
    }
}
