//! Writing a `StackMapTable`, each frame in the shortest form that follows from the one before (JVMS 4.7.4).

use super::{MethodHead, PoolBuilder};
use crate::classfile::{Constants, Frame, Label, MethodType, Put, VerificationType};
use crate::{Error, Result};

/// The locals on entry to a method.
pub fn initial_locals(head: &MethodHead, pool: &mut PoolBuilder<'_>) -> Result<Vec<VerificationType>> {
    let descriptor = pool.utf8(head.descriptor)?.to_vec();
    let mut locals = Vec::with_capacity(8);
    if head.calls_super {
        locals.push(VerificationType::UninitializedThis);
    } else if !head.is_static {
        locals.push(VerificationType::Object(head.class));
    }
    locals.extend(MethodType::parse(&descriptor)?.parameters().map(|parameter| pool.add_frame_type(parameter)));
    Ok(locals)
}

/// Writes `frames`, which are in order of offset, with no two at one offset. Without `initial`, the locals on entry,
/// the first frame is written whole. `stored` gives the stored form of each entry that has to be written.
pub fn write_frames<'f, T: Copy + PartialEq>(
    out: &mut Vec<u8>,
    frames: impl ExactSizeIterator<Item = &'f Frame<T>>,
    initial: Option<&'f [T]>,
    offset_of: impl Fn(Label) -> Option<u16>,
    mut stored: impl FnMut(T) -> Result<VerificationType>,
) -> Result<()> {
    let offset_of = |label| offset_of(label).ok_or_else(|| Error::malformed("a frame names code that is not there"));
    let mut put_types = |out: &mut Vec<u8>, types: &[T]| -> Result<()> {
        for &entry in types {
            match stored(entry)? {
                VerificationType::Top => out.push(0),
                VerificationType::Int => out.push(1),
                VerificationType::Float => out.push(2),
                VerificationType::Double => out.push(3),
                VerificationType::Long => out.push(4),
                VerificationType::Null => out.push(5),
                VerificationType::UninitializedThis => out.push(6),
                VerificationType::Object(class) => put_tagged(out, 7, class.0),
                VerificationType::Uninitialized(new) => put_tagged(out, 8, offset_of(new)?),
            }
        }
        Ok(())
    };
    out.put_count(frames.len(), "frames")?;
    let (mut previous, mut next) = (initial, 0);
    for frame in frames {
        let offset = offset_of(frame.at)?;
        let delta = offset.wrapping_sub(next);
        let (locals, stack) = (&frame.locals[..], &frame.stack[..]);
        match (previous.and_then(|previous| growth(previous, locals)), stack.len()) {
            (Some(0), 0 | 1) => {
                match (stack.len() as u8, delta) {
                    (depth, 0..64) => out.push(64 * depth + delta as u8),
                    (0, _) => put_tagged(out, 251, delta),
                    _ => put_tagged(out, 247, delta),
                }
                put_types(out, stack)?;
            }
            (Some(growth @ -3..=3), 0) => {
                put_tagged(out, (251 + growth) as u8, delta);
                put_types(out, &locals[locals.len() - growth.max(0) as usize..])?;
            }
            _ => {
                put_tagged(out, 255, delta);
                for types in [locals, stack] {
                    out.put_count(types.len(), "entries in a frame")?;
                    put_types(out, types)?;
                }
            }
        }
        (previous, next) = (Some(locals), offset.wrapping_add(1));
    }
    Ok(())
}

/// How many locals were added (or, below zero, dropped) at the end, if nothing else changed.
fn growth<T: PartialEq>(previous: &[T], locals: &[T]) -> Option<isize> {
    previous.iter().zip(locals).all(|(old, new)| old == new).then_some(locals.len() as isize - previous.len() as isize)
}

fn put_tagged(out: &mut Vec<u8>, tag: u8, value: u16) {
    let [high, low] = value.to_be_bytes();
    out.extend_from_slice(&[tag, high, low]);
}
