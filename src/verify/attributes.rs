//! The forms of the attributes that the JVM reads (JVMS 4.7). It ignores all others, and the contents of annotations.

use smallvec::SmallVec;

use super::constants::is_loadable;
use super::declarations::{check_class_flags, repeats};
use super::{names, require};
use crate::classfile::tables::{BootstrapMethod, InnerClass};
use crate::classfile::{Attributes, ClassView, Constant, Constants, Cursor, Flags, Index, Member, Version};
use crate::{Error, Result};

/// What a table of attributes belongs to.
#[derive(Clone, Copy)]
pub enum Owner<'o> {
    Class,
    Field(&'o Member<'o>),
    Method,
    Code,
    RecordComponent,
}

/// Reads and checks an attribute's data.
type AttributeCheck = fn(&ClassView<'_>, Owner<'_>, &mut Cursor<'_>) -> Result<()>;

/// The major version from which the attribute `name` of `owner` is read, and its form. It may then occur only once.
fn form_of(name: &[u8], owner: Owner<'_>) -> Option<(u16, AttributeCheck)> {
    Some(match (name, owner) {
        (b"ConstantValue", Owner::Field(field)) if field.access.has(Flags::STATIC) => (45, constant_value),
        (b"Code", Owner::Method) => (45, anything),
        (b"Exceptions", Owner::Method) => (45, classes),
        (b"MethodParameters", Owner::Method) => (52, parameters),
        (b"StackMapTable", Owner::Code) => (50, anything),
        (_, Owner::Code) => return None,
        (b"Signature", _) => (49, text),
        (b"RuntimeVisibleAnnotations" | b"RuntimeInvisibleAnnotations", _) => (49, anything),
        (b"RuntimeVisibleTypeAnnotations" | b"RuntimeInvisibleTypeAnnotations", _) => (49, anything),
        (b"RuntimeVisibleParameterAnnotations" | b"RuntimeInvisibleParameterAnnotations", Owner::Method) => {
            (49, anything)
        }
        (b"AnnotationDefault", Owner::Method) => (49, anything),
        (b"SourceFile", Owner::Class) => (45, text),
        (b"SourceDebugExtension", Owner::Class) => (45, anything),
        (b"InnerClasses", Owner::Class) => (45, inner_classes),
        (b"EnclosingMethod", Owner::Class) => (49, enclosing_method),
        (b"BootstrapMethods", Owner::Class) => (51, bootstrap_methods),
        (b"NestHost", Owner::Class) => (55, nest_host),
        (b"NestMembers", Owner::Class) => (55, classes),
        (b"Record", Owner::Class) => (60, record),
        (b"PermittedSubclasses", Owner::Class) => (61, permitted_subclasses),
        _ => return None,
    })
}

pub fn check_attributes(class: &ClassView<'_>, owner: Owner<'_>, attributes: Attributes<'_>) -> Result<()> {
    let mut seen = SmallVec::<[&[u8]; 8]>::new();
    for attribute in attributes {
        let name = class.pool.utf8(attribute.name)?;
        let shown = || String::from_utf8_lossy(name);
        let is_marker =
            matches!(name, b"Synthetic" | b"Deprecated") && !matches!(owner, Owner::Code | Owner::RecordComponent);
        require!(!is_marker || attribute.data.is_empty(), "the {} attribute must be empty", shown());
        let Some((_, form)) = form_of(name, owner).filter(|(since, _)| class.version.major >= *since) else { continue };
        require!(!seen.contains(&name), "there is more than one {} attribute", shown());
        seen.push(name);
        let mut cursor = Cursor::new(attribute.data);
        form(class, owner, &mut cursor)
            .and_then(|()| cursor.finish("it"))
            .map_err(|cause| Error::malformed(format!("in the {} attribute: {}", shown(), cause.message())))?;
    }
    Ok(())
}

fn anything(_: &ClassView<'_>, _: Owner<'_>, cursor: &mut Cursor<'_>) -> Result<()> {
    cursor.take(cursor.rest().len()).map(drop)
}

fn text(class: &ClassView<'_>, _: Owner<'_>, cursor: &mut Cursor<'_>) -> Result<()> {
    class.pool.utf8(Index::read(cursor)?).map(drop)
}

fn classes(class: &ClassView<'_>, _: Owner<'_>, cursor: &mut Cursor<'_>) -> Result<()> {
    cursor.list(|cursor| class.pool.class_name(Index::read(cursor)?).map(drop)).map(drop)
}

fn constant_value(class: &ClassView<'_>, owner: Owner<'_>, cursor: &mut Cursor<'_>) -> Result<()> {
    let Owner::Field(field) = owner else { return Ok(()) };
    let fits = match class.pool.get(Index::read(cursor)?)? {
        Constant::Integer(_) => matches!(field.descriptor, b"I" | b"S" | b"C" | b"B" | b"Z"),
        Constant::Long(_) => field.descriptor == b"J",
        Constant::Float(_) => field.descriptor == b"F",
        Constant::Double(_) => field.descriptor == b"D",
        Constant::String(_) => field.descriptor == b"Ljava/lang/String;",
        _ => false,
    };
    require!(fits, "the value is not of the field's type");
    Ok(())
}

fn parameters(_: &ClassView<'_>, _: Owner<'_>, cursor: &mut Cursor<'_>) -> Result<()> {
    let count = usize::from(cursor.u8()?);
    cursor.take(4 * count).map(drop)
}

fn inner_classes(class: &ClassView<'_>, _: Owner<'_>, cursor: &mut Cursor<'_>) -> Result<()> {
    let rows = cursor.list(InnerClass::read)?;
    for row in &rows {
        class.pool.class_name(row.class)?;
        row.outer.map(|outer| class.pool.class_name(outer)).transpose()?;
        row.simple_name.map(|name| class.pool.utf8(name)).transpose()?;
        require!(row.outer != Some(row.class), "a class is nested in itself");
        check_class_flags(row.access, class.version)?;
    }
    let whole_rows = rows.iter().map(|row| (row.class, row.outer, row.simple_name, row.access));
    require!(class.version < Version::JAVA_5 || repeats(whole_rows).next().is_none(), "a row is repeated");
    Ok(())
}

fn enclosing_method(class: &ClassView<'_>, _: Owner<'_>, cursor: &mut Cursor<'_>) -> Result<()> {
    class.pool.class_name(Index::read(cursor)?)?;
    Index::read(cursor)?.some().map(|method| class.pool.name_and_type(method)).transpose().map(drop)
}

fn bootstrap_methods(class: &ClassView<'_>, _: Owner<'_>, cursor: &mut Cursor<'_>) -> Result<()> {
    for BootstrapMethod { handle, arguments } in cursor.list(BootstrapMethod::read)? {
        let is_handle = matches!(class.pool.get(handle)?, Constant::MethodHandle { .. });
        require!(is_handle, "constant #{} is not a method handle", handle.0);
        for argument in arguments {
            require!(
                is_loadable(class.pool.get(argument)?, class.version),
                "constant #{} cannot be loaded",
                argument.0
            );
        }
    }
    Ok(())
}

fn nest_host(class: &ClassView<'_>, _: Owner<'_>, cursor: &mut Cursor<'_>) -> Result<()> {
    require!(class.attribute("NestMembers").is_none(), "a class cannot both have a nest's host and be one");
    class.pool.class_name(Index::read(cursor)?).map(drop)
}

fn record(class: &ClassView<'_>, _: Owner<'_>, cursor: &mut Cursor<'_>) -> Result<()> {
    let component = |cursor: &mut Cursor<'_>| {
        names::check_field_name(class.pool.utf8(Index::read(cursor)?)?, class.version)?;
        names::check_field_type(class.pool.utf8(Index::read(cursor)?)?, class.version)?;
        check_attributes(class, Owner::RecordComponent, Attributes::read(cursor)?)
    };
    cursor.list(component).map(drop)
}

fn permitted_subclasses(class: &ClassView<'_>, owner: Owner<'_>, cursor: &mut Cursor<'_>) -> Result<()> {
    require!(!class.access.has(Flags::FINAL), "a final class cannot be sealed");
    classes(class, owner, cursor)
}
