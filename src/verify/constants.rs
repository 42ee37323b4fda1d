//! The rules for the constant pool (JVMS 4.4).

use super::{names, require};
use crate::classfile::{ClassView, Constant, Constants, Flags, Index, Version, handle};
use crate::{Error, Result};

pub fn check_pool(class: &ClassView<'_>) -> Result<()> {
    // A damaged table is reported with the class's attributes.
    let bootstrap_methods = class.bootstrap_methods().map_or(usize::MAX, |rows| rows.len());
    class.pool.iter().try_for_each(|(index, constant)| {
        check_constant(class, constant, bootstrap_methods)
            .map_err(|cause| Error::malformed(format!("in constant #{}: {}", index.0, cause.message())))
    })
}

fn check_constant(class: &ClassView<'_>, constant: Constant<'_>, bootstrap_methods: usize) -> Result<()> {
    let (pool, version, since) = (&class.pool, class.version, first_version(constant));
    require!(version >= since, "its kind needs a class file of version {}", since.major);
    match constant {
        Constant::Utf8(text) => require!(names::is_text(text, version), "the text is not modified UTF-8"),
        Constant::Integer(_) | Constant::Float(_) | Constant::Long(_) | Constant::Double(_) => {}
        Constant::Class(name) => names::check_class_name(pool.utf8(name)?, version)?,
        Constant::String(text) => _ = pool.utf8(text)?,
        Constant::Field { class, name_and_type } => {
            pool.class_name(class)?;
            require!(!pool.name_and_type(name_and_type)?.1.starts_with(b"("), "its descriptor is of the wrong kind");
        }
        Constant::Method { class, name_and_type } | Constant::InterfaceMethod { class, name_and_type } => {
            pool.class_name(class)?;
            let (name, descriptor) = pool.name_and_type(name_and_type)?;
            require!(descriptor.starts_with(b"("), "its descriptor is of the wrong kind");
            let is_of_class = matches!(constant, Constant::Method { .. });
            require!(!is_of_class || name != b"<clinit>", "no code may refer to <clinit>");
        }
        Constant::NameAndType { name, descriptor } => match (pool.utf8(name)?, pool.utf8(descriptor)?) {
            (name, descriptor @ [b'(', ..]) => _ = names::check_method(name, descriptor, version)?,
            (name, descriptor) => {
                names::check_field_name(name, version)?;
                names::check_field_type(descriptor, version)?;
            }
        },
        Constant::MethodHandle { kind, member } => check_handle(class, kind, member)?,
        Constant::MethodType(descriptor) => _ = names::check_method_type(pool.utf8(descriptor)?, version)?,
        Constant::Dynamic { bootstrap, name_and_type } | Constant::InvokeDynamic { bootstrap, name_and_type } => {
            require!(usize::from(bootstrap) < bootstrap_methods, "there is no bootstrap method {bootstrap}");
            let is_call = pool.name_and_type(name_and_type)?.1.starts_with(b"(");
            require!(
                is_call == matches!(constant, Constant::InvokeDynamic { .. }),
                "its descriptor is of the wrong kind"
            );
        }
        Constant::Module(name) | Constant::Package(name) => {
            require!(class.access.has(Flags::MODULE), "only a module descriptor may name a module or package");
            pool.utf8(name)?;
        }
    }
    Ok(())
}

fn first_version(constant: Constant<'_>) -> Version {
    match constant {
        Constant::MethodHandle { .. } | Constant::MethodType(_) | Constant::InvokeDynamic { .. } => Version::JAVA_7,
        Constant::Module(_) | Constant::Package(_) => Version::JAVA_9,
        Constant::Dynamic { .. } => Version::JAVA_11,
        _ => Version::major(0),
    }
}

/// JVMS 4.4.8.
fn check_handle(class: &ClassView<'_>, kind: u8, member: Index) -> Result<()> {
    let fits = match class.pool.get(member)? {
        Constant::Field { .. } => (handle::GET_FIELD..=handle::PUT_STATIC).contains(&kind),
        Constant::Method { .. } => (handle::INVOKE_VIRTUAL..=handle::NEW_INVOKE_SPECIAL).contains(&kind),
        Constant::InterfaceMethod { .. } => {
            let is_direct = matches!(kind, handle::INVOKE_STATIC | handle::INVOKE_SPECIAL);
            kind == handle::INVOKE_INTERFACE || is_direct && class.version >= Version::JAVA_8
        }
        _ => false,
    };
    require!(fits, "a method handle of kind {kind} cannot refer to constant #{}", member.0);
    let is_constructor = kind > handle::PUT_STATIC && class.pool.signature(member)?.0 == b"<init>";
    require!(is_constructor == (kind == handle::NEW_INVOKE_SPECIAL), "handles of kind 8, and no others, name <init>");
    Ok(())
}

/// Whether `ldc` or a bootstrap argument may name `constant` (JVMS table 4.4-C).
pub fn is_loadable(constant: Constant<'_>, version: Version) -> bool {
    match constant {
        Constant::Integer(_) | Constant::Float(_) | Constant::Long(_) | Constant::Double(_) | Constant::String(_) => {
            true
        }
        Constant::MethodHandle { .. } | Constant::MethodType(_) | Constant::Dynamic { .. } => true,
        Constant::Class(_) => version >= Version::JAVA_5,
        _ => false,
    }
}
