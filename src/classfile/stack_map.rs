//! The `StackMapTable` attribute as it is stored: each frame as a change to the one before (JVMS 4.7.4).

use super::{Cursor, Index, Kind, Label};
use crate::{Error, Result};

pub const STACK_MAP_TABLE: &str = "StackMapTable";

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

    /// The first byte of its stored form.
    #[inline]
    pub(crate) fn tag(self) -> u8 {
        match self {
            Self::Top => 0,
            Self::Int => 1,
            Self::Float => 2,
            Self::Double => 3,
            Self::Long => 4,
            Self::Null => 5,
            Self::UninitializedThis => 6,
            Self::Object(_) => 7,
            Self::Uninitialized(_) => 8,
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

impl<T> Default for Frame<T> {
    fn default() -> Self {
        Self { at: Label(0), locals: Vec::new(), stack: Vec::new() }
    }
}

/// Expands a table into whole frames. `initial` holds the locals on entry to the method, and each entry is what
/// `convert` makes of the stored one.
pub fn expand<T: Copy>(
    data: &[u8],
    initial: &[T],
    convert: impl FnMut(VerificationType) -> Result<T>,
) -> Result<Vec<Frame<T>>> {
    let mut frames = Vec::new();
    walk(data, &mut Frame { locals: initial.to_vec(), ..Frame::default() }, convert, |frame| {
        frames.push(frame.clone());
        Ok(())
    })?;
    Ok(frames)
}

/// Turns `frame`, which starts with the locals on entry, into each of the table's frames, and shows it to `visit`.
#[inline]
pub(crate) fn walk<T>(
    data: &[u8],
    frame: &mut Frame<T>,
    mut convert: impl FnMut(VerificationType) -> Result<T>,
    mut visit: impl FnMut(&Frame<T>) -> Result<()>,
) -> Result<()> {
    let mut cursor = Cursor::new(data);
    let (mut next, mut entries) = (0, 0);
    for _ in 0..cursor.u16()? {
        advance(&mut cursor, next, frame, |cursor| convert(VerificationType::read(cursor)?))?;
        (next, entries) = (frame.at.0 + 1, count_entries(entries, frame.locals.len())?);
        visit(frame)?;
    }
    cursor.finish("the frames")
}

/// A frame can repeat 65,535 locals in one byte, so the sum over a method's frames needs a bound of its own.
#[inline]
pub(crate) fn count_entries(so_far: usize, more: usize) -> Result<usize> {
    const MAX_ENTRIES: usize = 1 << 24;
    let sum = Some(so_far + more).filter(|&sum| sum <= MAX_ENTRIES);
    sum.ok_or_else(|| Error::limit("the method's frames hold more than 16 million locals"))
}

#[inline]
fn advance<T>(
    cursor: &mut Cursor<'_>,
    next: u32,
    frame: &mut Frame<T>,
    mut entry: impl FnMut(&mut Cursor<'_>) -> Result<T>,
) -> Result<()> {
    let tag = cursor.u8()?;
    let delta = match tag {
        0..=127 => u16::from(tag % 64),
        128..=246 => return Err(Error::malformed(format!("a frame has the reserved tag {tag}"))),
        _ => cursor.u16()?,
    };
    frame.at = Label(next + u32::from(delta));
    if frame.at.0 > u32::from(u16::MAX) {
        return Err(Error::malformed("a frame lies past the end of the code"));
    }
    let mut append = |cursor: &mut Cursor<'_>, count: u16, types: &mut Vec<T>| {
        (0..count).try_for_each(|_| entry(cursor).map(|entry| types.push(entry)))
    };
    frame.stack.clear();
    match tag {
        64..=127 | 247 => append(cursor, 1, &mut frame.stack),
        248..=250 => {
            let kept = frame.locals.len().checked_sub(usize::from(251 - tag));
            frame.locals.truncate(kept.ok_or_else(|| Error::malformed("a frame drops too many locals"))?);
            Ok(())
        }
        252..=254 => append(cursor, (tag - 251).into(), &mut frame.locals),
        255 => [&mut frame.locals, &mut frame.stack].into_iter().try_for_each(|types| {
            types.clear();
            cursor.u16().and_then(|count| append(cursor, count, types))
        }),
        _ => Ok(()),
    }
}

/// Whether the first frame in the data of a `StackMapTable` is for offset 0 (JVMS 4.7.4).
pub fn begins_at_zero(data: &[u8]) -> bool {
    matches!(data, [_, _, 0 | 64, ..] | [_, _, 247..=255, 0, 0, ..])
}
