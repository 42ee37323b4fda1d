//! Lists the generic signatures and the annotations of a class and its members:
//! `cargo run --example read_annotations FILE.class`

use classweave::mutf8::text;
use classweave::parts::{Annotation, Constant, Constants, ElementValue, FieldType, Pool};
use classweave::{ClassView, Result};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let bytes = std::fs::read(std::env::args_os().nth(1).ok_or("usage: read_annotations FILE.class")?)?;
    let class = ClassView::parse(&bytes)?;

    let members = class.fields.iter().chain(&class.methods).map(|member| (member.name, member.attributes));
    for (name, attributes) in [(class.name, class.attributes)].into_iter().chain(members) {
        if let Some(signature) = class.signature(attributes)? {
            println!("{}: {}", text(name), text(signature));
        }
        for found in class.annotations(attributes)? {
            println!("{}: {}", text(name), annotation(&found, &class.pool)?);
        }
    }
    Ok(())
}

fn annotation(annotation: &Annotation, pool: &Pool<'_>) -> Result<String> {
    let mut elements = Vec::new();
    for (name, element) in &annotation.elements {
        elements.push(format!("{} = {}", text(pool.utf8(*name)?), value(element, pool)?));
    }
    Ok(format!("@{}({})", FieldType::parse(pool.utf8(annotation.descriptor)?)?, elements.join(", ")))
}

fn value(element: &ElementValue, pool: &Pool<'_>) -> Result<String> {
    Ok(match element {
        ElementValue::Constant(tag, index) => match pool.get(*index)? {
            Constant::Integer(number) if *tag == b'Z' => (number != 0).to_string(),
            Constant::Integer(number) => number.to_string(),
            Constant::Long(number) => number.to_string(),
            Constant::Float(bits) => f32::from_bits(bits).to_string(),
            Constant::Double(bits) => f64::from_bits(bits).to_string(),
            _ => format!("{:?}", text(pool.utf8(*index)?)),
        },
        ElementValue::Enum { name, .. } => text(pool.utf8(*name)?).into(),
        ElementValue::Class(descriptor) => text(pool.utf8(*descriptor)?).into(),
        ElementValue::Annotation(nested) => annotation(nested, pool)?,
        ElementValue::Array(items) => {
            format!("{{{}}}", items.iter().map(|item| value(item, pool)).collect::<Result<Vec<_>>>()?.join(", "))
        }
    })
}
