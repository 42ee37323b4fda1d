//! Gathers the lines of a block into attributes.

use super::{Parser, Rows, put};
use crate::classfile::Put;
use crate::error::{Parsed, SyntaxError};
use crate::text::grammar::Syntax;
use crate::text::grammar::attributes::{AttributeSyntax, DIRECTIVES, Directive, Place};
use crate::text::grammar::constants::TEXT;

/// The attributes of one class, member or piece of code. A table stands where its first line or its `table` line does.
pub struct Gathered {
    pub place: Place,
    attributes: Vec<Pending>,
}

struct Pending {
    /// `None` for raw bytes, which then start with the index of their name.
    directive: Option<&'static Directive>,
    rows: Rows,
    at: usize,
}

impl Gathered {
    pub fn new(place: Place) -> Self {
        Self { place, attributes: Vec::new() }
    }

    fn position(&self, directive: &Directive) -> Option<usize> {
        self.attributes.iter().position(|it| it.directive.is_some_and(|known| std::ptr::eq(known, directive)))
    }

    /// The rows of `directive`, whose words are at `at`.
    pub(super) fn rows(&mut self, directive: &'static Directive, at: usize) -> &mut Rows {
        let position = self.position(directive).unwrap_or_else(|| {
            self.attributes.push(Pending { directive: Some(directive), rows: Rows::default(), at });
            self.attributes.len() - 1
        });
        &mut self.attributes[position].rows
    }

    pub fn directives(&self) -> impl Iterator<Item = &'static Directive> + use<> {
        let place = self.place;
        DIRECTIVES.iter().filter(move |directive| directive.places.contains(place))
    }

    /// The words that can start an attribute's line.
    pub fn keywords(&self) -> impl Iterator<Item = &'static str> + use<> {
        let stated = self.directives().filter(|directive| !matches!(directive.layout, AttributeSyntax::Bootstraps));
        stated.map(|directive| directive.keyword).chain(["attribute", "table"])
    }

    /// The directive of the attribute called `name`, which must be one of this place.
    pub fn named(&self, name: &str) -> &'static Directive {
        Directive::named(name.as_bytes(), self.place).expect("the attribute is in the table").1
    }
}

impl Parser<'_> {
    /// Reads an attribute's line, if one comes next.
    pub(super) fn attribute(&mut self, gathered: &mut Gathered) -> Parsed<bool> {
        let at = self.token.at;
        if self.eat("attribute") {
            let bytes = self.raw()?;
            gathered.attributes.push(Pending { directive: None, rows: Rows { count: 1, bytes }, at });
        } else if self.eat("table") {
            self.table(gathered)?;
        } else {
            let mut stated = gathered.directives().filter(|it| !matches!(it.layout, AttributeSyntax::Bootstraps));
            let Some(directive) = stated.find(|directive| self.eat(directive.keyword)) else { return Ok(false) };
            self.directive(directive, at, gathered)?;
        }
        Ok(true)
    }

    fn directive(&mut self, directive: &'static Directive, at: usize, gathered: &mut Gathered) -> Parsed<()> {
        let rows = gathered.rows(directive, at);
        if rows.count > 0 && directive.count_size().is_none() {
            return Err(self.mistake_since(at, format!("there can be only one `{}` here", directive.keyword)));
        }
        match directive.layout {
            AttributeSyntax::Single(ref shape) | AttributeSyntax::Rows(_, ref shape) => self.shape(shape, rows.add()),
            AttributeSyntax::Code if self.at_block() => {
                let opening = self.next();
                self.code(rows.add())?;
                self.eat("}").then_some(()).ok_or_else(|| SyntaxError::new(opening.span(), "this `{` is never closed"))
            }
            AttributeSyntax::Code => self.code(rows.add()),
            AttributeSyntax::Lines => {
                rows.add().put_u16(self.here as u16);
                self.shape(&Syntax::Unsigned(2), &mut rows.bytes)
            }
            AttributeSyntax::Frames => self.frame(at, rows.add()),
            AttributeSyntax::Bootstraps => Ok(()),
        }
    }

    fn table(&mut self, gathered: &mut Gathered) -> Parsed<()> {
        let (tables, at) = (|| gathered.directives().filter(|it| it.count_size().is_some()), self.token.at);
        let directive = tables().find(|directive| self.eat(directive.name));
        let directive =
            directive.ok_or_else(|| self.unknown("a table's attribute name", tables().map(|it| it.name)))?;
        let rows = gathered.position(directive).map(|position| gathered.attributes.remove(position).rows);
        *gathered.rows(directive, at) = rows.unwrap_or_default();
        Ok(())
    }

    fn raw(&mut self) -> Parsed<Vec<u8>> {
        let mut bytes = Vec::new();
        self.shape(&Syntax::Ref(&TEXT), &mut bytes)?;
        if self.at_block() {
            self.block(|parser| {
                while !parser.at_line_end() {
                    let digit = |digit: u8| char::from(digit).to_digit(16);
                    for pair in parser.token.text.as_bytes().chunks(2) {
                        let byte = digit(pair[0]).zip(pair.get(1).copied().and_then(digit));
                        let (high, low) = byte.ok_or_else(|| parser.expected("pairs of hexadecimal digits"))?;
                        bytes.push((high << 4 | low) as u8);
                    }
                    parser.next();
                }
                Ok(())
            })?;
        }
        Ok(bytes)
    }

    /// Reads the block of a member or record component, if it has one.
    pub(super) fn attribute_block(&mut self, place: Place, out: &mut Vec<u8>) -> Parsed<()> {
        let mut gathered = Gathered::new(place);
        if place == Place::FIELD && self.eat("=") {
            self.directive(gathered.named("ConstantValue"), self.last_end, &mut gathered)?;
        }
        if self.at_block() {
            self.block(|parser| {
                let is_label = parser.peek().text == ":";
                match !is_label && parser.attribute(&mut gathered)? {
                    true => Ok(()),
                    // What is not an attribute of a method starts its code.
                    false if place == Place::METHOD => {
                        parser.directive(gathered.named("Code"), parser.token.at, &mut gathered)
                    }
                    false => Err(parser.unknown("an attribute", gathered.keywords())),
                }
            })?;
        }
        self.write_attributes(gathered, out)
    }

    pub(super) fn write_attributes(&mut self, gathered: Gathered, out: &mut Vec<u8>) -> Parsed<()> {
        let mut written = Rows::default();
        for Pending { directive, rows, at } in gathered.attributes {
            let mut bytes = Vec::new();
            if let Some(directive) = directive {
                bytes.put_u16(self.intern_text(directive.name.as_bytes())?);
            }
            match directive.and_then(Directive::count_size) {
                Some(size) => rows.write(size, at, &mut bytes)?,
                None => bytes.extend(rows.bytes),
            }
            let ((name, data), out) = (bytes.split_at(2), written.add());
            out.extend_from_slice(name);
            put(out, 4, data.len() as u64);
            out.extend_from_slice(data);
        }
        written.write(2, self.last_end, out)
    }
}
