//! Chooses the type that a computed frame has where two classes meet.
//!
//! To check that one class may stand for another, the JVM loads them, unless they are the same or the other is
//! `Object`. The nearest common superclass can therefore need classes that the program never needed, and that may be
//! absent when it runs. So the first choice is the type in the method's old frame, if both classes fit it, and a local
//! that is never read again gets no type at all.
//!
//! An old frame may be wrong. Every use of a chosen type is checked, and if one does not fit, the caller starts again
//! with the hierarchy as the first choice.

use super::flow::{Joiner, SlotAt};
use super::liveness::Liveness;
use super::{AnalysedMethod, DecodedCode, Judge, Subtyping, Type, Types};
use crate::classfile::{Constants, Frame, Label};
use crate::jvm::Truth;
use crate::{Error, ErrorKind, Result};

/// What is asked first where two classes meet.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Preference {
    OldFrames,
    Hierarchy,
}

pub(super) struct Chooser<'c, 'l, P> {
    pub method: &'c AnalysedMethod<'c>,
    pub listing: &'c DecodedCode,
    pub pool: &'c P,
    pub subtyping: &'c mut Subtyping<'l>,
    pub max_locals: usize,
    pub preference: Preference,
    pub choices: Choices,
}

/// What a chooser has learned and decided.
#[derive(Default)]
pub(super) struct Choices {
    old_frames: Option<Vec<Frame<Type>>>,
    liveness: Liveness,
    /// The types that were chosen, and their elements' types.
    chosen: Vec<Type>,
    /// Each class that was widened, with the type that it was widened to.
    widenings: Vec<(Type, Type)>,
    pub used_old_frames: bool,
    /// The last class that an old frame had to stand in for.
    pub missing: Option<Error>,
}

impl<P: Constants> Chooser<'_, '_, P> {
    /// The type that the old frames have at `place`.
    fn old_type(&mut self, types: &mut Types, place: SlotAt) -> Option<Type> {
        let read = || self.method.stored_frames(self.pool, types).unwrap_or_default();
        let frames = self.choices.old_frames.get_or_insert_with(read);
        let at = Label(self.listing.offset(place.position).into());
        let frame = &frames[frames.binary_search_by_key(&at, |frame| frame.at).ok()?];
        let (entries, slot) = match place.slot.checked_sub(self.max_locals) {
            Some(slot) => (&frame.stack, slot),
            None => (&frame.locals, place.slot),
        };
        let mut slots = entries.iter().flat_map(|&entry| std::iter::repeat_n(entry, entry.slots()));
        Some(slots.nth(slot).unwrap_or(Type::TOP))
    }

    /// The old frames' type, unless one of `classes` is known not to fit it.
    fn old_choice(&mut self, types: &mut Types, classes: [Type; 2], place: SlotAt) -> Result<Option<Type>> {
        // A load notices a local that has no type, but a call does not look at such an argument.
        let may_be_untyped = place.slot < self.max_locals;
        let is_usable = |old: &Type| old.is_named() || may_be_untyped && *old == Type::TOP;
        let Some(old) = self.old_type(types, place).filter(is_usable) else { return Ok(None) };
        for class in classes.into_iter().filter(|_| old.is_named()) {
            if self.subtyping.is_assignable(types, class, old)? == Truth::No {
                return Ok(None);
            }
        }
        self.choices.used_old_frames = true;
        Ok(Some(old))
    }

    fn choose(&mut self, types: &mut Types, classes @ [a, b]: [Type; 2], place: SlotAt) -> Result<Type> {
        if self.preference == Preference::OldFrames
            && let Some(old) = self.old_choice(types, classes, place)?
        {
            return Ok(old);
        }
        if place.slot < self.max_locals && !self.choices.liveness.is_live(self.listing, place.position, place.slot)? {
            return Ok(Type::TOP);
        }
        // A class often meets what it became at an earlier merge, which needs no second look at the hierarchy.
        if let Some(&(_, wider)) = self.choices.widenings.iter().find(|&&pair| pair == (a, b) || pair == (b, a)) {
            return Ok(wider);
        }
        self.subtyping.join(types, a, b)?.or_else(|missing| {
            let error = missing_class(types, classes, missing).at_offset(self.listing.offset(place.position));
            self.choices.missing = Some(error.clone());
            self.old_choice(types, classes, place)?.ok_or(error)
        })
    }
}

impl<P: Constants> Joiner for Chooser<'_, '_, P> {
    fn join(&mut self, types: &mut Types, a: Type, b: Type, place: SlotAt) -> Result<Type> {
        let joined = self.choose(types, [a, b], place)?;
        let Choices { chosen, widenings, .. } = &mut self.choices;
        for widening in [(a, joined), (b, joined)] {
            if joined.is_named() && !widenings.contains(&widening) {
                widenings.push(widening);
            }
        }
        let mut next = Some(joined);
        while let Some(class) = next.filter(|class| class.is_named() && !chosen.contains(class)) {
            chosen.push(class);
            next = types.element(class);
        }
        Ok(joined)
    }
}

impl<P> Judge for Chooser<'_, '_, P> {
    #[inline]
    fn inspects(&self, operands: &[Type]) -> bool {
        self.choices.chosen.iter().any(|chosen| operands.contains(chosen))
    }

    #[inline]
    fn accepts(&mut self, types: &mut Types, found: Type, wanted: Type) -> Result<bool> {
        Ok(!self.inspects(&[found]) || self.subtyping.is_assignable(types, found, wanted)? != Truth::No)
    }
}

fn missing_class(types: &Types, classes: [Type; 2], missing: Type) -> Error {
    let ([a, b], name) = (classes.map(|class| types.describe(class)), types.describe(missing));
    let remedy = if name.starts_with("java.") { "name a JDK with --jdk" } else { "add it to --classpath" };
    let message = format!(
        "two branches join with the types {a} and {b}, and their common superclass depends on {name}, which is \
         missing: {remedy}"
    );
    Error::new(ErrorKind::MissingClass, message)
}
