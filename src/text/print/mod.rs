//! From a class to its listing.
//!
//! Each step prints only what will read back as the same bytes, and otherwise gives `None`. A step further out then
//! takes the text back and falls back to something plainer: `#12` for a constant, hexadecimal for an attribute.

mod attributes;
mod class;
mod code;
mod frames;
mod shape;
mod writer;

use foldhash::HashSet;

use crate::classfile::{ClassView, Constants, Cursor, Index, VerificationType};
use crate::code::PoolBuilder;
pub use class::{Listing, Section};
use writer::Writer;

/// Past this much text for one class, constants are printed as indexes. A small class can repeat a long string
/// thousands of times, or nest dynamic constants so that each level doubles the text.
const RESOLVED_TEXT_LIMIT: usize = 32 << 20;

/// How much of the encoding a listing keeps.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Style {
    /// All of it.
    Exact,
    /// The choice of instructions.
    Readable,
    /// None, so that two listings differ only where the classes do.
    Compared,
}

struct Printer<'p> {
    class: &'p ClassView<'p>,
    /// The class's constants, and the parameter types that whole frames name.
    pool: &'p PoolBuilder<'p>,
    style: Style,
    out: Writer,
    /// Entries that equal an earlier one, so that their words would read back as that one.
    repeated: HashSet<Index>,
    /// The rows of `BootstrapMethods`, each with whether it is the first of its equals.
    bootstraps: Option<Vec<(&'p [u8], bool)>>,
    /// The locals on entry to the current method.
    initial_locals: Option<&'p [VerificationType]>,
    /// For each offset of the current code and for its end, whether a label can stand there.
    boundaries: Vec<bool>,
    /// The offset of the current instruction.
    here: usize,
    nesting: usize,
    /// Whether the text depends on pool indexes.
    needs_pool: bool,
}

impl<'p> Printer<'p> {
    fn new(class: &'p ClassView<'p>, pool: &'p PoolBuilder<'p>, style: Style) -> Self {
        let (out, repeated, bootstraps, initial_locals, boundaries) = Default::default();
        let (here, nesting, needs_pool) = (0, 0, false);
        let mut printer = Self {
            class,
            pool,
            style,
            out,
            repeated,
            bootstraps,
            initial_locals,
            boundaries,
            here,
            nesting,
            needs_pool,
        };
        if style == Style::Exact {
            let mut seen = HashSet::default();
            printer.repeated = class.pool.iter().filter(|&(_, it)| !seen.insert(it)).map(|(index, _)| index).collect();
        }
        printer.bootstraps = printer.read_bootstraps();
        printer
    }

    fn read_bootstraps(&self) -> Option<Vec<(&'p [u8], bool)>> {
        let is_table = |name| self.pool.utf8(name).is_ok_and(|name| name == b"BootstrapMethods");
        let table = { self.class.attributes }.find(|attribute| is_table(attribute.name))?;
        let (mut cursor, mut seen) = (Cursor::new(table.data), HashSet::default());
        let rows = cursor.list(|cursor| {
            let arguments = Cursor::new(cursor.rest().get(2..).unwrap_or_default()).u16()?;
            let row = cursor.take(4 + 2 * usize::from(arguments))?;
            Ok((row, seen.insert(row)))
        });
        rows.ok().filter(|_| cursor.rest().is_empty() && !self.repeated.contains(&table.name))
    }

    /// Runs `print`, and takes its text back if it fails.
    fn attempt(&mut self, print: impl FnOnce(&mut Self) -> Option<()>) -> Option<()> {
        let before = self.out.checkpoint();
        print(self).or_else(|| {
            self.out.roll_back(before);
            None
        })
    }

    fn has_room(&self) -> bool {
        self.out.spent() < RESOLVED_TEXT_LIMIT
    }
}
