//! Prints attributes: by their directive where that is faithful, and otherwise as bytes.

use super::shape::unsigned;
use super::{Printer, Style};
use crate::classfile::{Attribute, Attributes, Constants, Cursor};
use crate::text::grammar::attributes::{AttributeSyntax, Directive, Place};
use crate::text::grammar::constants::TEXT;

/// An attribute, and the directive that may print it.
#[derive(Clone, Copy)]
pub(super) struct Planned<'a> {
    pub attribute: Attribute<'a>,
    pub directive: Option<&'static Directive>,
}

impl Printer<'_> {
    /// The attributes in the order of printing. The parser gathers a directive's lines into one attribute, so a
    /// second of one kind gets no directive.
    pub(super) fn plan<'a>(&self, attributes: Attributes<'a>, place: Place) -> Vec<Planned<'a>> {
        let mut seen = 0u64;
        let mut planned = Vec::from_iter(attributes.map(|attribute| {
            let known = self.pool.utf8(attribute.name).ok().and_then(|name| Directive::named(name, place));
            let is_first = |&(rank, _): &(usize, _)| {
                let before = seen;
                seen |= 1 << rank;
                seen != before && !self.repeated.contains(&attribute.name)
            };
            let known = known.filter(is_first);
            (known.map(|(rank, _)| rank), Planned { attribute, directive: known.map(|(_, directive)| directive) })
        }));
        if self.style != Style::Exact {
            planned.sort_by_key(|&(rank, _)| rank);
        }
        planned.into_iter().map(|(_, planned)| planned).collect()
    }

    /// Prints a block of attributes, unless there are none.
    pub(super) fn attribute_block(&mut self, attributes: Attributes<'_>, place: Place) {
        let mut planned = self.plan(attributes, place);
        let value = planned.first().filter(|first| first.directive.is_some_and(|it| it.name == "ConstantValue"));
        if let Some(&Planned { attribute, directive: Some(Directive { layout: AttributeSyntax::Single(shape), .. }) }) =
            value
        {
            let print = |printer: &mut Self| {
                printer.out.word("=");
                printer.whole(shape, attribute.data)
            };
            if self.attempt(print).is_some() {
                planned.remove(0);
            }
        }
        if !planned.is_empty() {
            self.out.open();
            planned.into_iter().for_each(|planned| self.attribute(planned));
            self.out.close();
        }
    }

    pub(super) fn attribute(&mut self, Planned { attribute, directive }: Planned<'_>) {
        // Ends the line's comment, which must not be taken back with a failed attempt.
        self.out.end_line();
        if directive.and_then(|it| self.attempt(|printer| printer.directive(it, attribute.data))).is_none() {
            self.raw(attribute);
        }
    }

    fn directive(&mut self, directive: &Directive, bytes: &[u8]) -> Option<()> {
        match directive.layout {
            AttributeSyntax::Single(ref shape) => {
                self.out.line(directive.keyword);
                self.whole(shape, bytes)
            }
            AttributeSyntax::Rows(size, ref row) => {
                let mut data = Cursor::new(bytes);
                let count = unsigned(&mut data, size)?;
                // Compilers write empty tables of locals for no reason.
                self.table(directive, count == 0 && directive.places != Place::CODE, count == 0);
                self.rows(count, directive.keyword, row, &mut data).filter(|()| data.rest().is_empty())
            }
            AttributeSyntax::Code => self.code(bytes),
            AttributeSyntax::Bootstraps => self.bootstraps.is_some().then(|| self.table(directive, false, true)),
            // The code has printed their rows. Where it could not, it has taken their directive away.
            AttributeSyntax::Lines | AttributeSyntax::Frames => {
                self.table(directive, false, true);
                Some(())
            }
        }
    }

    /// Says that a table is there, and where, when no rows at this place do.
    fn table(&mut self, directive: &Directive, when_readable: bool, when_exact: bool) {
        if if self.style == Style::Exact { when_exact } else { when_readable } {
            self.out.line("table");
            self.out.word(directive.name);
        }
    }

    fn raw(&mut self, attribute: Attribute<'_>) {
        const BYTES_PER_LINE: usize = 32;
        self.out.line("attribute");
        self.reference(&TEXT, attribute.name);
        if !attribute.data.is_empty() {
            // The bytes may hold pool indexes.
            self.needs_pool = true;
            self.out.open();
            for line in attribute.data.chunks(BYTES_PER_LINE) {
                self.out.line(&line.iter().map(|byte| format!("{byte:02x}")).collect::<String>());
            }
            self.out.close();
        }
    }
}
