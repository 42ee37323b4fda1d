//! Adds the sizes and frames that a class's text leaves out, and verifies the result.

use crate::error::{Parsed, SyntaxError};
use std::ops::Range;

use super::parse::{Draft, MethodSource};
use crate::classfile::{ClassView, Code, Version};
use crate::edit::ClassEdit;
use crate::jvm::Lookup;
use crate::verify::verify_class;
use crate::{Error, ErrorKind, Result, analysis};

/// What is done to a class after its text has been read.
pub(crate) struct Completion {
    /// Whether to replace the frames that the text states.
    pub recomputes_frames: bool,
    pub verifies: bool,
}

impl Completion {
    pub(super) fn complete(&self, draft: &Draft, lookup: &Lookup<'_>) -> Parsed<Vec<u8>> {
        let of_class = |error: Error| SyntaxError::new(draft.name.clone(), error.message());
        let class = ClassView::parse(&draft.bytes).map_err(of_class)?;
        let mut edit = ClassEdit::of(&class);
        for (method, source) in draft.methods.iter().enumerate() {
            let is_as_stated = draft.is_exact && source.has_sizes && !self.recomputes_frames;
            if !is_as_stated && !source.instructions.is_empty() {
                self.complete_method(&mut edit, method, source, lookup).map_err(|error| source.mistake(&error))?;
            }
        }
        let bytes = edit.write().map_err(of_class)?;
        // An exact listing stands for its bytes, valid or not.
        if self.verifies && !draft.is_exact {
            verify(&bytes, draft, lookup)?;
        }
        Ok(bytes)
    }

    fn complete_method(
        &self,
        edit: &mut ClassEdit<'_>,
        method: usize,
        source: &MethodSource,
        lookup: &Lookup<'_>,
    ) -> Result<()> {
        let stated = Code::parse(code_of(edit, method)).map(|code| (code.max_stack, code.max_locals))?;
        if self.recomputes_frames || source.last_frame.is_none() && edit.version >= Version::JAVA_7 {
            edit.compute_frames(method, lookup)?;
        }
        let mut code = code_of(edit, method).to_vec();
        let needed = analysis::sizes(&Code::parse(&code)?, &edit.method_head(method)?, &edit.pool)?;
        // Stated sizes are a floor, so that whoever adds code to a listing need not count.
        let sizes = [needed.max_stack.max(stated.0), needed.max_locals.max(stated.1)];
        code[..4].copy_from_slice(sizes.map(u16::to_be_bytes).as_flattened());
        edit.methods[method].attributes.set(&mut edit.pool, "Code", code);
        Ok(())
    }
}

fn verify(bytes: &[u8], draft: &Draft, lookup: &Lookup<'_>) -> Parsed<()> {
    let help = "--no-verify writes the class without this check".to_owned();
    let verdict = verify_class(bytes, lookup)
        .map_err(|error| SyntaxError::new(draft.name.clone(), format!("cannot verify: {error}")).help(help.clone()))?;
    let Some(finding) = verdict.findings.first() else { return Ok(()) };
    let method = finding.method.map(|method| &draft.methods[method]);
    let field = || {
        let (name, descriptor) = finding.member.as_ref()?;
        draft.fields.get(ClassView::parse(bytes).ok()?.find_field(name, descriptor)?)
    };
    let place = method.map(|method| method.place(finding.offset)).or_else(|| field().cloned());
    let help = match method.and_then(|method| method.last_frame) {
        Some(_) => "if the code has been edited, delete the method's `frame` lines or pass --recompute-frames".into(),
        None => help,
    };
    let message = format!("the JVM would refuse this: {}", finding.message);
    Err(SyntaxError::new(place.unwrap_or(draft.name.clone()), message).help(help))
}

fn code_of<'e>(edit: &'e ClassEdit<'_>, method: usize) -> &'e [u8] {
    edit.methods[method].attributes.get(&edit.pool, "Code").map_or(&[], |data| data)
}

impl MethodSource {
    /// Where the instruction at `offset` stands, or else the method's name.
    fn place(&self, offset: Option<u16>) -> Range<usize> {
        let instruction = self.instructions.iter().rfind(|(at, _)| Some(*at) <= offset);
        instruction.map_or(&self.name, |(_, span)| span).clone()
    }

    fn mistake(&self, error: &Error) -> SyntaxError {
        let help = "add the class with --classpath, or write this method's `frame` lines yourself";
        SyntaxError::new(self.place(error.code_offset()), error.message())
            .help((error.kind() == ErrorKind::MissingClass).then(|| help.into()))
    }
}
