//! Patterns for the types in a member's signature.

use super::glob::Glob;
use crate::classfile::FieldType;

/// A Java type as a selector writes it.
#[derive(Clone, Debug, Default)]
pub(super) struct TypePattern {
    pub dimensions: usize,
    any: bool,
    primitive: Option<u8>,
    class: Option<Glob>,
}

impl TypePattern {
    pub fn any() -> Self {
        Self { any: true, ..Self::default() }
    }

    pub fn primitive(tag: u8) -> Self {
        Self { primitive: Some(tag), ..Self::default() }
    }

    pub fn exact(of: FieldType<'_>) -> Self {
        let dimensions = of.bytes().iter().take_while(|&&byte| byte == b'[').count();
        let element = match &of.bytes()[dimensions..] {
            [b'L', name @ .., b';'] => Self::default().or_class(Glob::exact(name)),
            tag => Self::primitive(tag[0]),
        };
        Self { dimensions, ..element }
    }

    pub fn or_class(self, class: Glob) -> Self {
        Self { class: Some(class), ..self }
    }

    pub fn is_any(&self) -> bool {
        self.any
    }

    pub fn matches(&self, actual: FieldType<'_>) -> bool {
        let element = (0..self.dimensions).try_fold(actual, |array, _| array.element());
        element.is_some_and(|element| match element.bytes() {
            _ if self.any => true,
            [b'L', name @ .., b';'] => self.class.as_ref().is_some_and(|class| class.matches(name)),
            other => other == self.primitive.as_slice(),
        })
    }
}

/// One place in a list of parameters.
#[derive(Clone, Debug)]
pub(super) enum ParameterPattern {
    One(TypePattern),
    /// `..`: any number of parameters.
    Gap,
}

pub(super) fn parameters_match<'a>(
    patterns: &[ParameterPattern],
    mut actual: impl Iterator<Item = FieldType<'a>> + Clone,
) -> bool {
    for (at, pattern) in patterns.iter().enumerate() {
        match pattern {
            ParameterPattern::One(pattern) if actual.next().is_some_and(|parameter| pattern.matches(parameter)) => {}
            ParameterPattern::One(_) => return false,
            ParameterPattern::Gap => loop {
                if parameters_match(&patterns[at + 1..], actual.clone()) {
                    return true;
                }
                if actual.next().is_none() {
                    return false;
                }
            },
        }
    }
    actual.next().is_none()
}
