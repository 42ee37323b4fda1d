//! Adding methods of classweave's own to the class that is being woven.

use crate::classfile::{Constants, Cursor, Flags, Line, MemberRef, MethodType, Put, Version};
use crate::code::{Coder, Item, Local, PoolBuilder, Snippet};
use crate::edit::{AttributeList, MemberEdit};
use crate::source::made;
use crate::weave::ClassPlan;
use crate::{Error, Result};

/// The name and the descriptor of the method at this position, which may have been added.
pub fn signature(plan: &ClassPlan<'_>, method: usize) -> Result<(Vec<u8>, Vec<u8>)> {
    let (pool, method) = (&plan.edit.pool, &plan.edit.methods[method]);
    pool.check_room()?;
    Ok((pool.utf8(method.name)?.to_vec(), pool.utf8(method.descriptor)?.to_vec()))
}

/// A name that no method has yet, for one that serves the method at `host`.
pub fn free_name(plan: &ClassPlan<'_>, host: usize, purpose: &str) -> Result<Vec<u8>> {
    let (host, descriptor) = signature(plan, host)?;
    let mut name = made::method_name(&host, &descriptor, purpose.as_bytes());
    while plan.find_method(&name).is_some() {
        name = made::method_name(&name, b"", purpose.as_bytes());
    }
    Ok(name)
}

/// Adds a synthetic method with no code yet, and returns its position.
pub fn add_method(plan: &mut ClassPlan<'_>, access: Flags, name: &[u8], descriptor: &[u8]) -> Result<usize> {
    if plan.class.is_interface() && plan.class.version < Version::JAVA_8 {
        return Err(Error::refused(
            "the change needs a helper method, which cannot be added to an interface that is compiled for a release \
             older than Java 8",
        ));
    }
    let method = MemberEdit::new(&mut plan.edit.pool, access | Flags::SYNTHETIC, name, descriptor);
    plan.edit.pool.check_room()?;
    plan.edit.methods.push(method);
    Ok(plan.edit.methods.len() - 1)
}

/// Gives a new method its code, which stack traces show at `line`.
pub fn set_body(
    plan: &mut ClassPlan<'_>,
    method: usize,
    line: Option<u16>,
    write: impl FnOnce(&mut Coder<'_, '_>),
) -> Result<()> {
    let (body, pool) = plan.body(method)?;
    let mut snippet = Snippet::default();
    write(&mut snippet.coder(pool));
    let start = body.new_label();
    body.items.push(Item::Label(start));
    body.lines.extend(line.map(|number| Line { start, number }));
    body.append(&snippet);
    body.max_stack = snippet.peak();
    Ok(())
}

/// A reference to a method of the class that is being woven.
pub fn own_member<'m, 'a: 'm>(plan: &ClassPlan<'a>, name: &'m [u8], descriptor: &'m [u8]) -> MemberRef<'m> {
    MemberRef { owner: plan.class.name, name, descriptor, is_interface: plan.class.is_interface() }
}

/// Pushes the receiver, if there is one, and every parameter.
pub fn load_all(code: &mut Coder<'_, '_>, method_type: MethodType<'_>, is_static: bool) {
    let parameters = Local::parameters(method_type, is_static).map(|(local, _)| local);
    (!is_static).then_some(Local::THIS).into_iter().chain(parameters).for_each(|local| _ = code.load(local));
}

/// Adds an annotation that has no elements and that the JVM does not read.
pub fn add_invisible_annotation(
    attributes: &mut AttributeList<'_>,
    pool: &mut PoolBuilder<'_>,
    descriptor: &[u8],
) -> Result<()> {
    const ATTRIBUTE: &str = "RuntimeInvisibleAnnotations";
    let mut old = Cursor::new(attributes.get(pool, ATTRIBUTE).map_or(&[0, 0][..], |data| data));
    let mut new = Vec::new();
    new.put_count(usize::from(old.u16()?) + 1, "annotations")?;
    new.extend(old.rest());
    new.put_u16(pool.add_utf8(descriptor).0);
    new.put_u16(0);
    attributes.set(pool, ATTRIBUTE, new);
    Ok(())
}
