//! What an annotation's own class says: its elements, where it may stand, and how long it is kept.

use std::sync::Arc;

use crate::classfile::annotation::{ElementValue, annotations};
use crate::classfile::{ClassView, Constants, Flags, MethodType, mutf8};
use crate::jvm::{Header, Lookup};
use crate::source::describe_class;
use crate::weave::keys::class_name::ClassName;
use crate::{Error, Result};

pub struct AnnotationType {
    pub name: Vec<u8>,
    pub elements: Vec<Element>,
    /// The names of the `ElementType`s in its `@Target`; `None` if it has none, and may stand on any declaration.
    targets: Option<Vec<String>>,
    /// Whether reflection shows it; `None` if compilers discard it.
    pub is_visible: Option<bool>,
    /// If it is repeatable, the descriptor of the annotation that holds several.
    pub container: Option<Vec<u8>>,
}

pub struct Element {
    pub name: String,
    pub descriptor: Vec<u8>,
    pub has_default: bool,
}

/// A class as source would name it, which is without `java.lang.`.
pub fn find_class(name: &ClassName, lookup: &Lookup<'_>) -> Result<Arc<Header>> {
    match ClassName([b"java/lang/", &name.0[..]].concat()).find(lookup)? {
        Some(found) if name.find(lookup)?.is_none() => Ok(found),
        _ => name.require(lookup),
    }
}

impl AnnotationType {
    pub fn find(name: &ClassName, lookup: &Lookup<'_>) -> Result<Self> {
        let header = find_class(name, lookup)?;
        if !header.access.has(Flags::ANNOTATION) {
            return Err(Error::refused(format!("{} is not an annotation", describe_class(&header.name))));
        }
        let bytes = lookup.class(&header.name)?.unwrap_or_default();
        let class = ClassView::parse(&bytes)?;
        let (pool, own) = (&class.pool, annotations(class.attributes, &class.pool)?);
        let value_of = |simple_name: &str| {
            let descriptor = format!("Ljava/lang/annotation/{simple_name};");
            let found =
                own.iter().find(|it| Constants::utf8(pool, it.descriptor).is_ok_and(|it| it == descriptor.as_bytes()));
            found?.element(pool, b"value")
        };
        let constant = |value: &ElementValue| match *value {
            ElementValue::Enum { name, .. } => Some(mutf8::text(pool.utf8(name).ok()?).into_owned()),
            _ => None,
        };
        let mut elements = Vec::new();
        for method in class.methods.iter().filter(|method| method.access.has(Flags::ABSTRACT)) {
            elements.push(Element {
                name: mutf8::text(method.name).into_owned(),
                descriptor: MethodType::parse(method.descriptor)?.result().bytes().to_vec(),
                has_default: method.attributes.named(pool, "AnnotationDefault").is_some(),
            });
        }
        Ok(Self {
            name: class.name.to_vec(),
            elements,
            targets: match value_of("Target") {
                Some(ElementValue::Array(targets)) => Some(targets.iter().filter_map(constant).collect()),
                _ => None,
            },
            is_visible: match value_of("Retention").and_then(constant).as_deref() {
                Some("SOURCE") => None,
                retention => Some(retention == Some("RUNTIME")),
            },
            container: match value_of("Repeatable") {
                Some(&ElementValue::Class(container)) => Some(pool.utf8(container)?.to_vec()),
                _ => None,
            },
        })
    }

    /// `kinds` are the names of the `ElementType`s that a declaration counts as, the usual one first (JLS 9.6.4.1).
    pub fn check_target(&self, kinds: &[&str]) -> Result<()> {
        match &self.targets {
            Some(targets) if !kinds.iter().any(|kind| targets.iter().any(|it| it == kind)) => {
                Err(Error::refused(format!(
                    "@{} cannot be put on a {}, because its @Target is {{{}}}",
                    describe_class(&self.name),
                    kinds[0].to_lowercase(),
                    targets.join(", ")
                )))
            }
            _ => Ok(()),
        }
    }
}
