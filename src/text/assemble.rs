//! Assembles files of text together, since their classes may extend each other, and reports mistakes by line.

use crate::error::{Parsed, SyntaxError};
use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use foldhash::HashMap;
use rayon::prelude::*;

use super::complete::Completion;
use super::parse::{Draft, Outline, outlines};
use crate::classfile::{ClassView, mutf8};
use crate::jvm::{ClassPath, ClassSource};
use crate::store::is_enclosed;
use crate::{Error, Result};

/// Beyond this many mistakes the rest are only counted.
const MISTAKES_SHOWN: usize = 10;

/// A class file that was made from text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Assembled {
    /// Where it belongs in a directory of classes, such as `app/Main.class`.
    pub path: String,
    /// The class file.
    pub bytes: Vec<u8>,
}

#[derive(Clone, Copy)]
pub(crate) struct SourceFile<'t> {
    pub name: &'t str,
    pub text: &'t str,
}

pub(crate) struct Assembler<'c> {
    pub class_path: &'c ClassPath,
    pub completion: Completion,
}

struct Unit<'t> {
    file: SourceFile<'t>,
    draft: Draft,
    name: Vec<u8>,
    path: String,
}

impl Assembler<'_> {
    pub fn assemble(&self, files: &[SourceFile<'_>]) -> Result<Vec<Assembled>> {
        let outlined = all(files.par_iter().map(|&file| (file, outlines(file.text))))?;
        let classes = files
            .par_iter()
            .zip(&outlined)
            .flat_map(|(&file, outlines)| outlines.par_iter().map(move |outline| (file, Unit::read(file, outline))));
        let units = all(classes)?;
        let mut paths = HashMap::default();
        for unit in &units {
            if let Some(earlier) = paths.insert(&unit.path, unit).filter(|it| it.draft.bytes != unit.draft.bytes) {
                let (line, file) = (earlier.file.line_of(earlier.draft.name.start), earlier.file.name);
                let message = format!("another class of this name is on line {line} of {file}");
                return Err(Error::malformed(unit.file.render(&SyntaxError::new(unit.draft.name.clone(), message))));
            }
        }
        let drafts = Drafts(units.iter().rev().map(|unit| (&*unit.name, &*unit.draft.bytes)).collect());
        let hierarchy = self.class_path.hierarchy(&[]).preceded_by(drafts);
        all(units.par_iter().map(|unit| {
            let bytes = self.completion.complete(&unit.draft, &hierarchy.lookup());
            (unit.file, bytes.map(|bytes| Assembled { path: unit.path.clone(), bytes }))
        }))
    }
}

impl<'t> Unit<'t> {
    fn read(file: SourceFile<'t>, outline: &Outline) -> Parsed<Self> {
        let draft = outline.parse(file.text)?;
        let mistake = |message: &str| SyntaxError::new(draft.name.clone(), message);
        let name = ClassView::parse(&draft.bytes).map_err(|error| mistake(error.message()))?.name.to_vec();
        let path = format!("{}{}.class", outline.folder, mutf8::text(&name));
        if !is_enclosed(&path) {
            return Err(mistake("a class of this name would lie outside the output"));
        }
        Ok(Self { file, draft, name, path })
    }
}

struct Drafts<'u>(HashMap<&'u [u8], &'u [u8]>);

impl ClassSource for Drafts<'_> {
    fn find(&self, name: &[u8]) -> Result<Option<Vec<u8>>> {
        Ok(self.0.get(name).map(|bytes| bytes.to_vec()))
    }
}

/// Every result, or one error that shows the mistakes.
fn all<'t, T: Send>(results: impl ParallelIterator<Item = (SourceFile<'t>, Parsed<T>)>) -> Result<Vec<T>> {
    let (mut made, mut mistakes) = (Vec::new(), Vec::new());
    for (file, result) in results.collect::<Vec<_>>() {
        match result {
            Ok(one) => made.push(one),
            Err(mistake) => mistakes.push((file, mistake)),
        }
    }
    let mut shown = Vec::from_iter(mistakes.iter().take(MISTAKES_SHOWN).map(|(file, mistake)| file.render(mistake)));
    if mistakes.len() > MISTAKES_SHOWN {
        shown.push(format!("… and mistakes in {} more classes", mistakes.len() - MISTAKES_SHOWN));
    }
    if shown.is_empty() { Ok(made) } else { Err(Error::malformed(shown.join("\n\n"))) }
}

impl SourceFile<'_> {
    /// A line may end in `\n`, `\r\n` or `\r`.
    fn line_of(&self, at: usize) -> usize {
        let ends = memchr::memchr2_iter(b'\n', b'\r', &self.text.as_bytes()[..at]);
        1 + ends.filter(|&end| !self.text[end..].starts_with("\r\n")).count()
    }

    fn render(&self, mistake: &SyntaxError) -> String {
        let at = mistake.span.start;
        let start = self.text[..at].rfind(['\n', '\r']).map_or(0, |end| end + 1);
        let end = self.text[at..].find(['\n', '\r']).map_or(self.text.len(), |length| at + length);
        let caret = AnnotationKind::Primary.span(at - start..mistake.span.end.min(end) - start);
        let snippet = Snippet::source(&self.text[start..end]).line_start(self.line_of(at)).path(self.name);
        let group = Group::with_title(Level::ERROR.primary_title(&mistake.message)).element(snippet.annotation(caret));
        Renderer::plain().render(&[group.elements(mistake.help.as_ref().map(|help| Level::HELP.message(help)))])
    }
}
