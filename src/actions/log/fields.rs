//! The results that would give away a field which is named like a secret.

use super::redact::Redact;
use crate::Result;
use crate::classfile::{ClassView, Constants, Instruction, Member, op};
use crate::source::Subject;
use crate::weave::probes::declared::SourceSignature;

const TEXT_TYPES: [&[u8]; 5] =
    [b"Ljava/lang/String;", b"Ljava/lang/CharSequence;", b"Ljava/lang/StringBuilder;", b"[C", b"[B"];

/// How much of a result may be a secret.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Exposure {
    Nothing,
    /// Any text within it, as in an `Optional`.
    Text,
    Whole,
}

/// The fields of one class that hold secrets.
pub struct SecretFields<'c> {
    class: &'c ClassView<'c>,
    fields: Vec<&'c Member<'c>>,
}

impl<'c> SecretFields<'c> {
    pub fn of(class: &'c ClassView<'c>, redact: &Redact) -> Self {
        let is_secret_class = redact.hides_class(class.name);
        let is_secret = |field: &&Member<'_>| match (field.is_static(), TEXT_TYPES.contains(&field.descriptor)) {
            (true, false) => false,
            (false, true) if is_secret_class => true,
            _ => redact.hides_field(field.name),
        };
        Self { class, fields: class.fields.iter().filter(is_secret).collect() }
    }

    /// What the fields of the method's own class, or of the class that a call leads to, expose in its result.
    pub fn in_result_of(
        &self,
        subject: &Subject<'_>,
        method: &SourceSignature<'_>,
        redact: &Redact,
    ) -> Result<Exposure> {
        let Some((callee, declaring)) = method.callee.zip(method.callee_class.as_deref()) else {
            return Ok(self.exposure(method));
        };
        let exposure = subject.visit(declaring, |declaring| {
            let Some(position) = declaring.class.find_method(callee.name, callee.descriptor) else {
                return Ok(Exposure::Nothing);
            };
            Ok(SecretFields::of(declaring.class, redact).exposure(&SourceSignature::of(declaring, position)?))
        });
        Ok(exposure?.unwrap_or(Exposure::Nothing))
    }

    /// A method that reads a secret may return it whole, if it returns text or that field's type.
    fn exposure(&self, method: &SourceSignature<'_>) -> Exposure {
        if self.fields.is_empty() {
            return Exposure::Nothing;
        }
        // A record's toString reads its fields through a bootstrap method, and others call getters.
        if method.name == b"toString" && self.fields.iter().any(|field| !field.is_static()) {
            return Exposure::Whole;
        }
        let Ok(Some(code)) = self.class.code(method.member) else { return Exposure::Nothing };
        let result = method.method_type.result().bytes();
        let mut exposure = Exposure::Nothing;
        for (_, instruction) in code.instructions().map_while(Result::ok) {
            let Instruction::Field(op::GETFIELD | op::GETSTATIC, read) = instruction else { continue };
            let Ok(read) = self.class.pool.member(read) else { continue };
            if read.owner == self.class.name && self.fields.iter().any(|it| it.name == read.name) {
                let is_whole = result == read.descriptor || TEXT_TYPES.contains(&result);
                exposure = exposure.max(if is_whole { Exposure::Whole } else { Exposure::Text });
            }
        }
        exposure
    }
}
