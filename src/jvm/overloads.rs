//! Which of several methods that fit a call is meant (JLS 15.12.2.5).

use super::{Classes, widens};
use crate::Result;
use crate::classfile::MethodType;

/// The position of the method whose parameters all the others take too. They must have equally many.
pub fn most_specific(classes: &dyn Classes, fitting: &[MethodType<'_>]) -> Result<Option<usize>> {
    'candidates: for (position, candidate) in fitting.iter().enumerate() {
        for (own, other) in fitting.iter().flat_map(|other| candidate.parameters().zip(other.parameters())) {
            if !widens(classes, own, other)? {
                continue 'candidates;
            }
        }
        return Ok(Some(position));
    }
    Ok(None)
}
