//! The results that would give away a field which is named like a secret.

use super::redact::Redact;
use crate::classfile::{ClassView, Constants, Instruction, Member, op};
use crate::weave::probes::declared::SourceSignature;

const TEXT_TYPES: [&[u8]; 5] =
    [b"Ljava/lang/String;", b"Ljava/lang/CharSequence;", b"Ljava/lang/StringBuilder;", b"[C", b"[B"];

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

    /// Whether the method's result may hold one of them: it reads one, and returns text or that field's type.
    pub fn reach_result_of(&self, method: &SourceSignature<'_>) -> bool {
        if self.fields.is_empty() {
            return false;
        }
        // A record's toString reads its fields through a bootstrap method, and others call getters.
        if method.name == b"toString" && self.fields.iter().any(|field| !field.is_static()) {
            return true;
        }
        let Ok(Some(code)) = self.class.code(method.member) else { return false };
        let result = method.method_type.result().bytes();
        code.instructions().map_while(Result::ok).any(|(_, instruction)| {
            let Instruction::Field(op::GETFIELD | op::GETSTATIC, read) = instruction else { return false };
            self.class.pool.member(read).is_ok_and(|read| {
                let is_secret = read.owner == self.class.name && self.fields.iter().any(|it| it.name == read.name);
                is_secret && (result == read.descriptor || TEXT_TYPES.contains(&result))
            })
        })
    }
}
