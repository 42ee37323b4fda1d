//! The `StackMapTable` attribute as it is stored: each frame as a change to the one before (JVMS 4.7.4).

use super::{Cursor, Index, Kind, Label};
use crate::{Error, Result};

/// The type of a local or a stack entry in a frame. A long or double is one entry that takes two slots.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum VerificationType {
    /// Unusable.
    Top,
    /// An `int`, or a narrower integer type.
    Int,
    /// A `float`.
    Float,
    /// A `double`.
    Double,
    /// A `long`.
    Long,
    /// The null reference.
    Null,
    /// The receiver of a constructor, before `super(...)` or `this(...)`.
    UninitializedThis,
    /// An instance of the class at this index.
    Object(Index),
    /// What the `new` at this place made, before its constructor has run.
    Uninitialized(Label),
}

impl VerificationType {
    /// How the JVM holds a value of this type. `Top` takes one slot, like a reference.
    pub fn kind(self) -> Kind {
        match self {
            Self::Int => Kind::Int,
            Self::Float => Kind::Float,
            Self::Double => Kind::Double,
            Self::Long => Kind::Long,
            _ => Kind::Reference,
        }
    }

    #[inline]
    fn read(cursor: &mut Cursor<'_>) -> Result<Self> {
        Ok(match cursor.u8()? {
            0 => Self::Top,
            1 => Self::Int,
            2 => Self::Float,
            3 => Self::Double,
            4 => Self::Long,
            5 => Self::Null,
            6 => Self::UninitializedThis,
            7 => Self::Object(Index::read(cursor)?),
            8 => Self::Uninitialized(Label(cursor.u16()?.into())),
            tag => return Err(Error::malformed(format!("a frame has the unknown type tag {tag}"))),
        })
    }
}

/// The whole state at one place in the code.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Frame<T = VerificationType> {
    /// The instruction that it describes.
    pub at: Label,
    /// The locals, from slot 0.
    pub locals: Vec<T>,
    /// The operand stack, from the bottom.
    pub stack: Vec<T>,
}

impl<T> Frame<T> {
    pub(crate) fn empty() -> Self {
        Self { at: Label(0), locals: Vec::new(), stack: Vec::new() }
    }
}

/// Expands a table into whole frames. `initial` holds the locals on entry to the method.
pub fn expand(data: &[u8], initial: &[VerificationType]) -> Result<Vec<Frame>> {
    expand_with(data, initial, Ok)
}

/// Expands a table into frames whose entries are what `convert` makes of the stored ones.
pub(crate) fn expand_with<T: Copy>(
    data: &[u8],
    initial: &[T],
    mut convert: impl FnMut(VerificationType) -> Result<T>,
) -> Result<Vec<Frame<T>>> {
    // A frame can repeat 65,535 locals in one byte, so the expansion needs a bound of its own.
    const MAX_ENTRIES: usize = 1 << 24;
    let mut cursor = Cursor::new(data);
    let count = usize::from(cursor.u16()?);
    let mut frames: Vec<Frame<T>> = Vec::with_capacity(count.min(data.len()) + 1);
    let mut entries = 0;
    for _ in 0..count {
        let (next, locals) = frames.last().map_or((0, initial), |frame| (frame.at.0 + 1, &frame.locals));
        let frame = read_frame(&mut cursor, next, locals, |cursor| convert(VerificationType::read(cursor)?))?;
        entries += frame.locals.len();
        if entries > MAX_ENTRIES {
            return Err(Error::limit("the method's frames hold more than 16 million locals"));
        }
        frames.push(frame);
    }
    cursor.finish("the frames")?;
    Ok(frames)
}

#[inline]
fn read_frame<T: Copy>(
    cursor: &mut Cursor<'_>,
    next: u32,
    previous: &[T],
    mut entry: impl FnMut(&mut Cursor<'_>) -> Result<T>,
) -> Result<Frame<T>> {
    let tag = cursor.u8()?;
    let delta = match tag {
        0..=127 => u16::from(tag % 64),
        128..=246 => return Err(Error::malformed(format!("a frame has the reserved tag {tag}"))),
        _ => cursor.u16()?,
    };
    let at = Label(next + u32::from(delta));
    if at.0 > u32::from(u16::MAX) {
        return Err(Error::malformed("a frame lies past the end of the code"));
    }
    if tag == 255 {
        return Ok(Frame { at, locals: cursor.list(&mut entry)?, stack: cursor.list(&mut entry)? });
    }
    let chopped = if (248..=250).contains(&tag) { usize::from(251 - tag) } else { 0 };
    let kept = previous.len().checked_sub(chopped).ok_or_else(|| Error::malformed("a frame drops too many locals"))?;
    // Spare room, so that weaving can add its locals in place.
    let mut locals = Vec::with_capacity(kept + 8);
    locals.extend_from_slice(&previous[..kept]);
    for _ in 251..tag {
        locals.push(entry(cursor)?);
    }
    let stack = if matches!(tag, 64..=127 | 247) { vec![entry(cursor)?] } else { Vec::new() };
    Ok(Frame { at, locals, stack })
}
