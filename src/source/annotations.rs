//! Annotations as the source has them. A compiler puts those that are repeated into a container (JLS 9.7.5).

use crate::Result;
use crate::classfile::annotation::{Annotation, ElementValue, annotations};
use crate::classfile::{Attributes, Constants};

/// The annotations of a class or member, followed by those in their containers.
pub fn written_annotations(attributes: Attributes<'_>, pool: &impl Constants) -> Result<Vec<Annotation>> {
    let mut all = annotations(attributes, pool)?;
    let mut contained = Vec::new();
    for container in &all {
        let Some(ElementValue::Array(values)) = container.element(pool, b"value") else { continue };
        contained.extend(values.iter().filter_map(|value| match value {
            ElementValue::Annotation(repeated) => Some(repeated.clone()),
            _ => None,
        }));
    }
    all.extend(contained);
    Ok(all)
}
