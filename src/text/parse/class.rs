//! Reads one class: its header, its members and its attributes.

use crate::error::Parsed;
use std::ops::Range;

use super::attributes::Gathered;
use super::{Outline, Parser, Rows};
use crate::classfile::view::MAGIC;
use crate::classfile::{Put, Version};
use crate::text::grammar::attributes::Place;
use crate::text::grammar::constants::{CLASS, DECLARED_FIELD, DECLARED_METHOD};
use crate::text::grammar::{Syntax, flags};

/// Every JVM in use runs it.
const DEFAULT_VERSION: Version = Version::JAVA_8;

/// A class file as its text states it, and where its parts stand in that text.
pub struct Draft {
    pub bytes: Vec<u8>,
    pub name: Range<usize>,
    /// Whether it lists its pool.
    pub is_exact: bool,
    /// Where the name of each stands.
    pub fields: Vec<Range<usize>>,
    pub methods: Vec<MethodSource>,
}

#[derive(Default)]
pub struct MethodSource {
    pub name: Range<usize>,
    /// Each with its offset.
    pub instructions: Vec<(u16, Range<usize>)>,
    pub has_sizes: bool,
    /// The offset of the last frame that is stated.
    pub last_frame: Option<usize>,
    /// Whether a frame is stated as a change to the one before.
    pub(super) has_partial_frames: bool,
}

#[derive(Default)]
struct ClassBody {
    version: Option<Version>,
    fields: Rows,
    methods: Rows,
    field_names: Vec<Range<usize>>,
    sources: Vec<MethodSource>,
    has_pool: bool,
}

impl Outline {
    pub fn parse(&self, text: &str) -> Parsed<Draft> {
        let mut parser = Parser::new(text, self.pool.unwrap_or(self.start));
        match self.pool {
            Some(_) => parser.listed_pool()?,
            None => parser.place_loads_first(&self.loads),
        }
        parser.seek(self.start);
        parser.class()
    }
}

impl Parser<'_> {
    fn class(&mut self) -> Parsed<Draft> {
        let (mut rest, mut body, mut gathered) = (Vec::new(), ClassBody::default(), Gathered::new(Place::CLASS));
        let name = self.header(&mut rest)?;
        self.block(|parser| parser.class_line(&mut body, &mut gathered))?;
        body.fields.write(2, name.start, &mut rest)?;
        body.methods.write(2, name.start, &mut rest)?;
        let bootstraps = self.pool.bootstraps.to_rows();
        if bootstraps.count > 0 {
            *gathered.rows(gathered.named("BootstrapMethods"), name.start) = bootstraps;
        }
        self.write_attributes(gathered, &mut rest)?;

        let (mut bytes, version) = (MAGIC.to_vec(), body.version.unwrap_or(DEFAULT_VERSION));
        bytes.put_u16(version.minor);
        bytes.put_u16(version.major);
        self.pool.write(&mut bytes);
        bytes.extend(rest);
        Ok(Draft { bytes, name, is_exact: self.is_exact, fields: body.field_names, methods: body.sources })
    }

    /// Returns where the class's name stands.
    fn header(&mut self, out: &mut Vec<u8>) -> Parsed<Range<usize>> {
        let (set, cleared) = self.flags(flags::CLASS);
        let kind = flags::CLASS_KINDS.iter().find(|(keyword, _)| self.eat(keyword));
        let words = flags::CLASS_KINDS.iter().chain(flags::CLASS).map(|(word, _)| *word);
        let (_, implied) = kind.ok_or_else(|| self.unknown("`class` or `interface`", words))?;
        out.put_u16(implied.with(set).without(cleared).0);
        let name = self.token.span();
        self.shape(&Syntax::Ref(&CLASS), out)?;
        self.skip_blank_lines();
        if self.eat("extends none") {
            out.put_u16(0);
        } else if self.eat("extends") {
            self.shape(&Syntax::Ref(&CLASS), out)?;
        } else {
            let object = self.intern_text(b"java/lang/Object")?;
            out.put_u16(self.intern([&[7], &object.to_be_bytes()[..]].concat(), name.start)?);
        }
        self.skip_blank_lines();
        let mut interfaces = Rows::default();
        while self.eat(if interfaces.count == 0 { "implements" } else { "," }) {
            self.skip_blank_lines();
            self.shape(&Syntax::Ref(&CLASS), interfaces.add())?;
        }
        interfaces.write(2, name.start, out).map(|()| name)
    }

    fn class_line(&mut self, body: &mut ClassBody, gathered: &mut Gathered) -> Parsed<()> {
        let start = self.token.at;
        if self.eat("version") {
            let earlier = body.version.replace(self.version()?);
            earlier.map_or(Ok(()), |_| Err(self.mistake_since(start, "there can be only one `version` here")))
        } else if self.is_exact && !body.has_pool && self.eat("pool") {
            // It has been read already.
            body.has_pool = true;
            while !matches!(self.next().text, "}" | "") {}
            Ok(())
        } else if self.attribute(gathered)? {
            Ok(())
        } else {
            self.member(body, gathered)
        }
    }

    fn version(&mut self) -> Parsed<Version> {
        let (major, minor) = self.token.text.split_once('.').unwrap_or((self.token.text, "0"));
        let version = major.parse().ok().zip(minor.parse().ok()).map(|(major, minor)| Version { major, minor });
        // A listing may state any version, but a person who writes 17 means Java 17.
        let version = version.filter(|version| self.is_exact || version.major >= 45);
        let version =
            version.ok_or_else(|| self.expected("a class-file version, such as 52 (Java 8) or 61 (Java 17)"))?;
        self.next();
        Ok(version)
    }

    fn member(&mut self, body: &mut ClassBody, gathered: &Gathered) -> Parsed<()> {
        let start = self.token.at;
        let (access, _) = self.flags(flags::FIELD);
        if self.eat("field") {
            body.field_names.push(self.token.span());
            body.fields.add().put_u16(access.0);
            self.shape(&DECLARED_FIELD, &mut body.fields.bytes)?;
            return self.attribute_block(Place::FIELD, &mut body.fields.bytes);
        }
        let as_field = self.token.at;
        self.seek(start);
        let (access, _) = self.flags(flags::METHOD);
        if !self.eat("method") {
            self.seek(self.token.at.max(as_field));
            let words = flags::FIELD.iter().chain(flags::METHOD).map(|(word, _)| *word);
            let words = words.chain(["field", "method", "version"]).chain(gathered.keywords());
            let what = if self.token.at == start { "`field`, `method` or an attribute" } else { "`field` or `method`" };
            let is_keyword = matches!(self.token.text, "field" | "method");
            return Err(match is_keyword {
                true => self.mistake_since(start, format!("a {} cannot have all of these flags", self.token.text)),
                false => self.unknown(what, words),
            });
        }
        self.method = MethodSource { name: self.token.span(), ..MethodSource::default() };
        body.methods.add().put_u16(access.0);
        self.shape(&DECLARED_METHOD, &mut body.methods.bytes)?;
        self.attribute_block(Place::METHOD, &mut body.methods.bytes)?;
        body.sources.push(std::mem::take(&mut self.method));
        Ok(())
    }
}
