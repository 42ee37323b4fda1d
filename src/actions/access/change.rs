//! What one rule or access-file entry asks for, and how several such demands on one member add up.

use super::words::Words;
use crate::classfile::Flags;
use crate::jvm::Visibility;

/// A change of flags, in the terms of where it was written.
#[derive(Clone, Debug)]
pub enum FlagChange {
    /// The `access` key of a rule.
    Words(Words),
    /// An entry of an access widener. One on a member also opens its class.
    Widener { accessible: bool, extendable: bool, mutable: bool },
    /// An entry of an access transformer, which never narrows.
    Transformer { visibility: Visibility, is_final: Option<bool> },
}

impl FlagChange {
    /// Whether code that only uses the target, and does not extend it, could be broken.
    pub(super) fn may_restrict(&self) -> bool {
        match self {
            Self::Words(words) => {
                words.visibility.is_some_and(|visibility| visibility != Visibility::Public)
                    || words.set.has(Flags::FINAL | Flags::STATIC | Flags::ABSTRACT)
                    || words.clear.has(Flags::STATIC)
            }
            Self::Widener { .. } => false,
            Self::Transformer { is_final, .. } => *is_final == Some(true),
        }
    }
}

/// What is asked of one class or member.
#[derive(Clone, Copy, Debug)]
pub struct Demand {
    pub rule: usize,
    pub narrowest: Visibility,
    pub widest: Visibility,
    pub set: Flags,
    pub clear: Flags,
    /// Finality that gives way to any other demand's.
    pub final_by_default: Option<bool>,
    pub unseals: bool,
}

impl Demand {
    pub fn at_least(rule: usize, narrowest: Visibility) -> Self {
        let (set, clear) = (Flags::NONE, Flags::NONE);
        Self { rule, narrowest, widest: Visibility::Public, set, clear, final_by_default: None, unseals: false }
    }

    pub fn of_words(rule: usize, words: &Words) -> Self {
        let widest = words.visibility.unwrap_or(Visibility::Public);
        let base = Self::at_least(rule, words.visibility.unwrap_or(Visibility::Private));
        Self { widest, set: words.set, clear: words.clear, unseals: words.unseals, ..base }
    }

    #[must_use]
    pub fn with_final(self, is_final: Option<bool>) -> Self {
        match is_final {
            Some(true) => Self { set: self.set | Flags::FINAL, ..self },
            Some(false) => Self { clear: self.clear | Flags::FINAL, ..self },
            None => self,
        }
    }

    pub fn contradicts(&self, other: &Self) -> bool {
        self.narrowest > other.widest
            || other.narrowest > self.widest
            || self.set.has(other.clear)
            || self.clear.has(other.set)
    }

    /// Both demands, which must not contradict each other.
    #[must_use]
    pub fn and(self, other: Self) -> Self {
        Self {
            rule: self.rule,
            narrowest: self.narrowest.max(other.narrowest),
            widest: self.widest.min(other.widest),
            set: self.set | other.set,
            clear: self.clear | other.clear,
            final_by_default: other.final_by_default.or(self.final_by_default),
            unseals: self.unseals || other.unseals,
        }
    }

    pub fn applied_to(&self, old: Flags) -> Flags {
        let by_default = Self::at_least(self.rule, self.narrowest).with_final(self.final_by_default);
        let flags = old.with(by_default.set).without(by_default.clear).with(self.set).without(self.clear);
        flags.without(Flags::VISIBILITY).with(Visibility::of(old).clamp(self.narrowest, self.widest).flag())
    }
}
