//! `annotation.NAME`: an element of the annotation that the rule selects by, read at build time.

use super::joint::Joint;
use super::visible::check_visible;
use crate::classfile::annotation::{Annotation, ElementValue};
use crate::classfile::{
    ClassView, Constant, Constants, Cursor, FieldType, Instruction, Kind, MemberRef, MethodType, Pool, Version, mutf8,
    op,
};
use crate::code::Coder;
use crate::error::did_you_mean;
use crate::jvm::{Primitive, missing_class};
use crate::source::{describe_class, written_annotations};
use crate::weave::ClassPlan;
use crate::{Error, Result};

/// The value of an annotation's element, free of the pool that held it.
pub struct Stated {
    descriptor: Vec<u8>,
    value: StatedValue,
}

enum StatedValue {
    Int(i32),
    /// A long, float or double.
    Number(Constant<'static>),
    Text(Vec<u8>),
    /// The name of an enum's constant.
    Enum(Vec<u8>),
    /// The descriptor of a class literal.
    Class(Vec<u8>),
    Array(Vec<StatedValue>),
}

impl Stated {
    /// The member's own annotation is preferred to its class's, and a stated value to the default.
    pub fn of(plan: &ClassPlan<'_>, joint: &Joint<'_>, element: &str) -> Result<Self> {
        let found = joint.declaration(plan, |class, method| {
            for attributes in [class.methods[method].attributes, class.attributes] {
                let annotations = written_annotations(attributes, &class.pool)?;
                if let Some(found) = Self::among(plan, &annotations, &class.pool, element, &mut Vec::new())? {
                    return Ok(Some(found));
                }
            }
            Ok(None)
        })?;
        found.flatten().ok_or_else(|| {
            Error::refused(format!(
                "`annotation.{element}` has no value here, because the match was not made by an annotation; put the \
                 annotation in the selector, as in `@app.Timed`"
            ))
        })
    }

    /// `entered` holds the composed annotations that lead here, since one may be annotated with itself.
    fn among(
        plan: &ClassPlan<'_>,
        annotations: &[Annotation],
        pool: &Pool<'_>,
        element: &str,
        entered: &mut Vec<Vec<u8>>,
    ) -> Result<Option<Self>> {
        let query = &plan.rules.rules[plan.rule].query;
        let is_asked_for = |it: &&Annotation| type_of(it, pool).is_ok_and(|name| query.asks_for_annotation(name));
        match Vec::from_iter(annotations.iter().filter(is_asked_for))[..] {
            [] if query.follows_composed_annotations() => Self::composed(plan, annotations, pool, element, entered),
            [] => Ok(None),
            [only] => Self::read(plan, only, pool, element).map(Some),
            [first, ref others @ ..] if others.iter().all(|other| other.descriptor == first.descriptor) => {
                Err(Error::refused(format!(
                    "the annotation is repeated here, so `annotation.{element}` has several values and none can be \
                     chosen"
                )))
            }
            _ => Err(Error::refused(
                "it has more than one of the annotations that the rule selects, so it is unclear which to read; write \
                 a separate rule for each annotation",
            )),
        }
    }

    /// The value that stands on the type of one of `annotations`.
    fn composed(
        plan: &ClassPlan<'_>,
        annotations: &[Annotation],
        pool: &Pool<'_>,
        element: &str,
        entered: &mut Vec<Vec<u8>>,
    ) -> Result<Option<Self>> {
        let mut found = None;
        for annotation in annotations {
            let name = type_of(annotation, pool)?;
            if name.starts_with(b"java/lang/") || entered.iter().any(|outer| outer == name) {
                continue;
            }
            let Some(bytes) = plan.lookup.class(name)? else { continue };
            let class = ClassView::parse(&bytes)?;
            entered.push(name.to_vec());
            let own = written_annotations(class.attributes, &class.pool)?;
            let Some(stated) = Self::among(plan, &own, &class.pool, element, entered)? else { continue };
            // Whether such an element overrides the other is a convention of each framework.
            if class.methods.iter().any(|method| mutf8::text(method.name) == element) {
                return Err(Error::refused(format!(
                    "@{} has an element `{element}` of its own, so `annotation.{element}` could mean either; \
                     give that annotation its own rule",
                    describe_class(name)
                )));
            }
            if found.replace(stated).is_some() {
                return Err(Error::refused(format!(
                    "several of its annotations are themselves annotated with the one that the rule selects, so \
                     `annotation.{element}` has several values"
                )));
            }
        }
        Ok(found)
    }

    fn read(plan: &ClassPlan<'_>, annotation: &Annotation, pool: &Pool<'_>, element: &str) -> Result<Self> {
        let name = type_of(annotation, pool)?;
        let bytes = plan.lookup.class(name)?;
        let bytes = bytes.ok_or_else(|| missing_class(name, &format!("the type of `annotation.{element}`")))?;
        let class = ClassView::parse(&bytes)?;
        let Some(method) = class.methods.iter().find(|method| mutf8::text(method.name) == element) else {
            let names = Vec::from_iter(class.methods.iter().map(|method| mutf8::text(method.name)));
            let help = did_you_mean(element, names.iter().map(|name| &**name));
            let help = help.unwrap_or_else(|| format!("its elements are [{}]", names.join(", ")));
            return Err(Error::refused(format!("@{} has no element `{element}`; {help}", describe_class(name))));
        };
        let declared = MethodType::parse(method.descriptor)?.result();
        let default = method.attributes.named(&class.pool, "AnnotationDefault");
        let value = match (annotation.element(pool, method.name), default) {
            (Some(stated), _) => StatedValue::read(plan, stated, pool, declared)?,
            (None, Some(data)) => {
                StatedValue::read(plan, &ElementValue::read(&mut Cursor::new(data))?, &class.pool, declared)?
            }
            (None, None) => return Err(Error::refused(format!("`annotation.{element}` has no value and no default"))),
        };
        check_visible(plan, declared)?;
        Ok(Self { descriptor: declared.bytes().to_vec(), value })
    }

    pub fn declared(&self) -> FieldType<'_> {
        FieldType::parse(&self.descriptor).unwrap_or(FieldType::OBJECT)
    }

    pub fn push(&self, code: &mut Coder<'_, '_>) {
        self.value.push(code, self.declared());
    }
}

fn type_of<'p>(annotation: &Annotation, pool: &Pool<'p>) -> Result<&'p [u8]> {
    Ok(FieldType::parse(pool.utf8(annotation.descriptor)?)?.class_name().unwrap_or_default())
}

impl StatedValue {
    fn read(plan: &ClassPlan<'_>, value: &ElementValue, pool: &Pool<'_>, declared: FieldType<'_>) -> Result<Self> {
        let changed = || {
            Error::refused(format!(
                "the value stored in the annotation is not of the declared type {declared}; recompile the class \
                 against the current annotation"
            ))
        };
        Ok(match (value, declared.bytes()) {
            (&ElementValue::Constant(b's', text), b"Ljava/lang/String;") => Self::Text(pool.utf8(text)?.to_vec()),
            (&ElementValue::Constant(tag, index), &[letter]) if tag == letter => {
                match (pool.get(index)?, declared.kind()) {
                    (Constant::Integer(value), Kind::Int) => Self::Int(value),
                    (Constant::Long(value), Kind::Long) => Self::Number(Constant::Long(value)),
                    (Constant::Float(bits), Kind::Float) => Self::Number(Constant::Float(bits)),
                    (Constant::Double(bits), Kind::Double) => Self::Number(Constant::Double(bits)),
                    _ => return Err(changed()),
                }
            }
            (&ElementValue::Enum { descriptor, name }, wanted) if pool.utf8(descriptor)? == wanted => {
                Self::Enum(pool.utf8(name)?.to_vec())
            }
            (&ElementValue::Class(descriptor), b"Ljava/lang/Class;") => Self::class(plan, pool.utf8(descriptor)?)?,
            (ElementValue::Array(values), _) if let Some(element) = declared.element() => {
                Self::Array(values.iter().map(|value| Self::read(plan, value, pool, element)).collect::<Result<_>>()?)
            }
            (ElementValue::Annotation(_), _) => {
                return Err(Error::refused(
                    "an annotation element that is itself an annotation cannot be passed to a hook",
                ));
            }
            _ => return Err(changed()),
        })
    }

    fn class(plan: &ClassPlan<'_>, descriptor: &[u8]) -> Result<Self> {
        if plan.class.version < Version::JAVA_5 {
            return Err(Error::refused(
                "a class literal cannot be passed to a hook from a class that is compiled for a release older than \
                 Java 5",
            ));
        }
        if descriptor != b"V" {
            check_visible(plan, FieldType::parse(descriptor)?)?;
        }
        Ok(Self::Class(descriptor.to_vec()))
    }

    fn push(&self, code: &mut Coder<'_, '_>, declared: FieldType<'_>) {
        let field = |owner, name, descriptor| MemberRef { owner, name, descriptor, is_interface: false };
        match self {
            Self::Int(value) => code.int(*value),
            Self::Number(constant) => code.constant(*constant),
            Self::Text(text) => code.string(text),
            Self::Enum(name) => code
                .with_member(op::GETSTATIC, field(declared.class_name().unwrap_or_default(), name, declared.bytes())),
            Self::Class(descriptor) => match FieldType::parse(descriptor).ok() {
                Some(named) if let Some(name) = named.class_name() => {
                    let class = code.pool.add_class(name);
                    code.instruction(Instruction::Constant(class))
                }
                primitive => {
                    let owner = primitive.and_then(Primitive::of).map_or(&b"java/lang/Void"[..], Primitive::box_class);
                    code.with_member(op::GETSTATIC, field(owner, b"TYPE", b"Ljava/lang/Class;"))
                }
            },
            Self::Array(values) => {
                push_array(code, values, declared.element().unwrap_or(FieldType::OBJECT));
                code
            }
        };
    }
}

/// Each call gets a new array, since the hook may write to it.
fn push_array(code: &mut Coder<'_, '_>, values: &[StatedValue], element: FieldType<'_>) {
    // The codes of `newarray` start at 4 and follow this order (JVMS 6.5).
    let code_of = |letter| (4..).zip(b"ZCFDBSIJ").find(|(_, known)| **known == letter).map_or(0, |(code, _)| code);
    code.int(values.len() as i32);
    match element.class_name() {
        Some(name) => code.with_class(op::ANEWARRAY, name),
        None => code.instruction(Instruction::NewArray(code_of(element.bytes()[0]))),
    };
    let store = match element.bytes() {
        b"Z" | b"B" => op::BASTORE,
        b"C" => op::CASTORE,
        b"S" => op::SASTORE,
        _ => op::IASTORE + element.kind() as u8,
    };
    for (position, value) in (0..).zip(values) {
        value.push(code.op(op::DUP).int(position), element);
        code.op(store);
    }
}
