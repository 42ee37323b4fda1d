//! Walks a shape from its bytes to its words.

use super::{Printer, Style};
use crate::classfile::{Attributes, Constants, Cursor, Flags, Index};
use crate::text::grammar::attributes::{ELEMENT_VALUES, Place};
use crate::text::grammar::constants::{BOOTSTRAP_HANDLE, LOADABLE};
use crate::text::grammar::{Brackets, MAX_NESTING, Syntax, Variant, flags};
use crate::text::literal::quote;

pub(super) fn unsigned(data: &mut Cursor<'_>, size: usize) -> Option<u64> {
    Some(data.take(size).ok()?.iter().fold(0, |value, &byte| value << 8 | u64::from(byte)))
}

fn signed(data: &mut Cursor<'_>, size: usize) -> Option<i64> {
    let unused = 64 - 8 * size;
    Some((unsigned(data, size)? << unused) as i64 >> unused)
}

impl Printer<'_> {
    pub(super) fn shape(&mut self, shape: &Syntax, data: &mut Cursor<'_>) -> Option<()> {
        match *shape {
            Syntax::Word(word) => self.out.word(word),
            Syntax::Zero(size) => (unsigned(data, size)? == 0).then_some(())?,
            Syntax::Unsigned(size) => self.out.number(unsigned(data, size)?),
            Syntax::Signed(size) => self.out.number(signed(data, size)?),
            Syntax::Bits(size) => self.out.word(&format!("{:#01$x}", unsigned(data, size)?, 2 + 2 * size)),
            Syntax::Literal(kind) => self.out.word(&kind.write(unsigned(data, kind.size())?)?),
            Syntax::Flags(names) => self.flags(names, Flags(data.u16().ok()?), Flags::NONE),
            Syntax::Utf8(spelling) => {
                let length = data.u16().ok()?;
                self.out.word(&spelling.write(data.take(length.into()).ok()?));
            }
            Syntax::Rest => self.out.word(&quote(data.take(data.rest().len()).ok()?)),
            Syntax::Index => self.index(Index::read(data).ok()?),
            Syntax::Pooled(variants) => self.pooled(variants, Index::read(data).ok()?)?,
            Syntax::Ref(pooled) => self.reference(pooled, Index::read(data).ok()?),
            Syntax::Optional(keyword, pooled) => {
                if let Some(index) = Index::read(data).ok()?.some() {
                    self.out.word(keyword);
                    self.reference(pooled, index);
                }
            }
            Syntax::Bootstrapped(name_and_type) => self.nested(|printer| printer.bootstrapped(name_and_type, data))?,
            Syntax::Label => self.label(data.u16().ok()?.into())?,
            Syntax::Span => {
                let start = usize::from(data.u16().ok()?);
                self.label(start)?;
                self.out.word("to");
                self.label(start + usize::from(data.u16().ok()?))?;
            }
            Syntax::Jump(size) => self.label(self.here.checked_add_signed(signed(data, size)? as isize)?)?,
            Syntax::Sequence(parts) => parts.iter().try_for_each(|part| self.shape(part, data))?,
            Syntax::List(size, ref brackets, item) => self.list(unsigned(data, size)?, brackets, item, data)?,
            Syntax::Choice(variants) => self.choice(variants, data)?,
            Syntax::ElementValue => self.nested(|printer| printer.choice(ELEMENT_VALUES, data))?,
            Syntax::Block(tables) => self.block(tables, data)?,
            Syntax::Attributes => self.attribute_block(Attributes::read(data).ok()?, Place::COMPONENT),
        }
        Some(())
    }

    /// Prints `bytes`, which must be exactly one `shape`.
    pub(super) fn whole(&mut self, shape: &Syntax, bytes: &[u8]) -> Option<()> {
        let mut data = Cursor::new(bytes);
        self.shape(shape, &mut data).filter(|()| data.rest().is_empty())
    }

    pub(super) fn flags(&mut self, names: flags::Names, flags: Flags, implied: Flags) {
        let mut unnamed = flags.without(implied);
        for &(name, flag) in names {
            match (flags.has(flag), implied.has(flag)) {
                (true, false) => self.out.word(name),
                (false, true) => self.out.word(&format!("!{name}")),
                _ => {}
            }
            unnamed = unnamed.without(flag);
        }
        if unnamed != Flags::NONE {
            self.out.word(&format!("{:#06x}", unnamed.0));
        }
    }

    fn index(&mut self, index: Index) {
        self.needs_pool = true;
        self.out.word(&format!("#{}", index.0));
    }

    fn pooled(&mut self, variants: &[Variant], index: Index) -> Option<()> {
        if !self.has_room() || self.style == Style::Exact && self.repeated.contains(&index) {
            return None;
        }
        self.choice(variants, &mut Cursor::new(self.pool.entry(index)?))
    }

    pub(super) fn reference(&mut self, pooled: &Syntax, index: Index) {
        let bytes = index.0.to_be_bytes();
        if self.attempt(|printer| printer.whole(pooled, &bytes)).is_some() {
            return;
        }
        // A repeated entry has words too, though only a comment may hold them. A dynamic one would take several lines.
        if self.style == Style::Exact && !matches!(self.pool.entry(index), Some([17 | 18, ..])) {
            let before = self.out.checkpoint();
            self.style = Style::Readable;
            let words = self.whole(pooled, &bytes).map(|()| self.out.since(before).trim().to_owned());
            self.style = Style::Exact;
            self.out.roll_back(before);
            words.inspect(|words| self.out.comment(words));
        }
        self.index(index);
    }

    fn choice(&mut self, variants: &[Variant], data: &mut Cursor<'_>) -> Option<()> {
        self.variant(variants, data.u8().ok()?, data)
    }

    pub(super) fn variant(&mut self, variants: &[Variant], tag: u8, data: &mut Cursor<'_>) -> Option<()> {
        let Variant(_, keyword, shape) = variants.iter().find(|variant| variant.0 == tag)?;
        self.out.word(keyword);
        self.shape(shape, data)
    }

    fn list(&mut self, count: u64, brackets: &Brackets, item: &Syntax, data: &mut Cursor<'_>) -> Option<()> {
        if count == 0 && brackets.are_optional() {
            return Some(());
        }
        let (keyword, open, close) = brackets.words();
        self.out.word(keyword);
        self.out.word(open);
        for position in 0..count {
            self.out.word(if position == 0 { "" } else { "," });
            self.shape(item, data)?;
        }
        self.out.word(close);
        Some(())
    }

    fn block(&mut self, tables: &[(&str, Syntax)], data: &mut Cursor<'_>) -> Option<()> {
        self.out.open();
        for (keyword, row) in tables {
            self.rows(data.u16().ok()?.into(), keyword, row, data)?;
        }
        self.out.close();
        Some(())
    }

    pub(super) fn rows(&mut self, count: u64, keyword: &str, row: &Syntax, data: &mut Cursor<'_>) -> Option<()> {
        (0..count).try_for_each(|_| {
            self.out.line(keyword);
            self.shape(row, data)
        })
    }

    fn bootstrapped(&mut self, name_and_type: &Syntax, data: &mut Cursor<'_>) -> Option<()> {
        let &(row, is_first) = self.bootstraps.as_ref()?.get(usize::from(data.u16().ok()?))?;
        if self.style == Style::Exact && !is_first {
            return None;
        }
        self.shape(name_and_type, data)?;
        let mut row = Cursor::new(row);
        self.out.open();
        self.rows(1, "", &BOOTSTRAP_HANDLE, &mut row)?;
        self.rows(row.u16().ok()?.into(), "", &LOADABLE, &mut row)?;
        self.out.close();
        Some(())
    }

    fn nested(&mut self, print: impl FnOnce(&mut Self) -> Option<()>) -> Option<()> {
        self.nesting += 1;
        let printed = if self.nesting > MAX_NESTING { None } else { print(self) };
        self.nesting -= 1;
        printed
    }

    pub(super) fn label(&mut self, offset: usize) -> Option<()> {
        self.boundaries.get(offset)?.then(|| self.out.use_label(offset))
    }
}
