//! Writing a `StackMapTable`, each frame in the shortest form that follows from the one before (JVMS 4.7.4).

use super::put::with_word;
use super::{MethodHead, PoolBuilder};
use crate::classfile::{Frame, Label, MethodType, Put, VerificationType};
use crate::{Error, Result};

/// Fills `locals` with those on entry to a method.
pub fn initial_locals(head: &MethodHead, pool: &mut PoolBuilder<'_>, locals: &mut Vec<VerificationType>) -> Result<()> {
    let descriptor = pool.lasting_utf8(head.descriptor)?;
    locals.clear();
    if head.calls_super {
        locals.push(VerificationType::UninitializedThis);
    } else if !head.is_static {
        locals.push(VerificationType::Object(head.class));
    }
    locals.extend(MethodType::parse(&descriptor)?.parameters().map(|parameter| pool.add_frame_type(parameter)));
    Ok(())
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
    out.put_count(frames.len(), "frames")?;
    let (mut previous, mut next) = (initial, 0);
    for frame in frames {
        let offset = offset_of(frame.at).ok_or_else(stray)?;
        put_frame(out, offset.wrapping_sub(next), previous, (&frame.locals, &frame.stack), &offset_of, &mut stored)?;
        (previous, next) = (Some(&frame.locals[..]), offset.wrapping_add(1));
    }
    Ok(())
}

/// Writes one frame with its stored distance. `previous` holds the locals of the frame before it.
#[inline]
pub fn put_frame<T: Copy + PartialEq>(
    out: &mut Vec<u8>,
    delta: u16,
    previous: Option<&[T]>,
    (locals, stack): (&[T], &[T]),
    offset_of: impl Fn(Label) -> Option<u16>,
    mut stored: impl FnMut(T) -> Result<VerificationType>,
) -> Result<()> {
    let mut put_types = |out: &mut Vec<u8>, types: &[T]| -> Result<()> {
        for &entry in types {
            match stored(entry)? {
                VerificationType::Object(class) => out.extend_from_slice(&with_word(7, class.0)),
                VerificationType::Uninitialized(new) => out.extend(with_word(8, offset_of(new).ok_or_else(stray)?)),
                plain => out.push(plain.tag()),
            }
        }
        Ok(())
    };
    match (previous.and_then(|previous| growth(previous, locals)), stack.len()) {
        (Some(0), 0 | 1) => {
            match (stack.len() as u8, delta) {
                (depth, 0..64) => out.push(64 * depth + delta as u8),
                (0, _) => out.extend(with_word(251, delta)),
                _ => out.extend(with_word(247, delta)),
            }
            put_types(out, stack)
        }
        (Some(growth @ -3..=3), 0) => {
            out.extend(with_word((251 + growth) as u8, delta));
            put_types(out, &locals[locals.len() - growth.max(0) as usize..])
        }
        _ => {
            out.extend(with_word(255, delta));
            [locals, stack].into_iter().try_for_each(|types| {
                out.put_count(types.len(), "entries in a frame")?;
                put_types(out, types)
            })
        }
    }
}

#[cold]
fn stray() -> Error {
    Error::malformed("a frame names code that is not there")
}

/// How many locals were added (or, below zero, dropped) at the end, if nothing else changed.
fn growth<T: PartialEq>(previous: &[T], locals: &[T]) -> Option<isize> {
    previous.iter().zip(locals).all(|(old, new)| old == new).then_some(locals.len() as isize - previous.len() as isize)
}
