//! Which constants and bootstrap methods a set of references leads to.

use super::references::Reference;
use super::{ClassView, Constant, Constants};
use crate::Result;

/// For each constant and each row of `BootstrapMethods`, the first reference that leads to it.
pub struct Reach<'a> {
    pub constants: Vec<Option<Reference<'a>>>,
    pub bootstraps: Vec<bool>,
}

impl<'a> Reach<'a> {
    pub fn of(class: &ClassView<'_>, references: impl IntoIterator<Item = Reference<'a>>) -> Result<Self> {
        let rows = class.bootstrap_methods()?;
        let mut reach = Self { constants: vec![None; class.pool.count().into()], bootstraps: vec![false; rows.len()] };
        let mut waiting = Vec::new();
        for reference in references {
            waiting.push(reference.index);
            while let Some(index) = waiting.pop() {
                let Some(first @ None) = reach.constants.get_mut(usize::from(index.0)) else { continue };
                *first = Some(reference);
                let Ok(mut constant) = class.pool.get(index) else { continue };
                waiting.extend(constant.operands().map(|(operand, _)| *operand));
                if let Constant::Dynamic { bootstrap, .. } | Constant::InvokeDynamic { bootstrap, .. } = constant
                    && let Some(row) = rows.get(usize::from(bootstrap))
                    && !std::mem::replace(&mut reach.bootstraps[usize::from(bootstrap)], true)
                {
                    waiting.push(row.handle);
                    waiting.extend(&row.arguments);
                }
            }
        }
        Ok(reach)
    }
}
