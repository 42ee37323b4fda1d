//! Writing a new method, with names as `&str` and with the frames computed.

use std::ops::{Deref, DerefMut};

use crate::classfile::{Flags, Handler, Kind, Label, MemberRef, MethodType, mutf8, op};
use crate::code::{Coder, Local, Snippet};
use crate::edit::{ClassEdit, MemberEdit};
use crate::jvm::Lookup;
use crate::source::describe_method;
use crate::{Error, Result};

impl Coder<'_, '_> {
    /// Pushes a string.
    pub fn text(&mut self, text: &str) -> &mut Self {
        self.string(&mutf8::encode(text))
    }

    /// Adds a field instruction or a call; `opcode` says which. `owner` is an internal name. For a static or private
    /// method of an interface, use [`with_member`](Self::with_member).
    pub fn member(&mut self, opcode: u8, owner: &str, name: &str, descriptor: &str) -> &mut Self {
        let [owner, name, descriptor] = &[owner, name, descriptor].map(mutf8::encode);
        self.with_member(opcode, MemberRef { owner, name, descriptor, is_interface: opcode == op::INVOKEINTERFACE })
    }
}

/// Writes the whole code of a method. It is a [`Coder`] that also hands out locals and takes exception handlers, and
/// whose jumps may go backward.
pub struct CodeBuilder<'c, 'a> {
    coder: Coder<'c, 'a>,
    parameters: Vec<Local>,
    next_slot: u16,
    handlers: Vec<Handler>,
}

impl CodeBuilder<'_, '_> {
    /// The local of the parameter at this position. The receiver is not counted: it is [`Local::THIS`].
    ///
    /// # Panics
    /// If the method has no such parameter.
    pub fn parameter(&self, position: usize) -> Local {
        self.parameters[position]
    }

    /// A local that nothing else uses.
    pub fn local(&mut self, kind: Kind) -> Local {
        let local = Local { slot: self.next_slot, kind };
        // The last slot is past what `max_locals` can state, so running out fails when the method is written.
        self.next_slot = self.next_slot.saturating_add(kind.slots());
        local
    }

    /// Sends what the code from `start` up to `end` throws to `target`, if it is an instance of the class with this
    /// internal name. `None` catches everything. Earlier handlers are tried first.
    pub fn handler(&mut self, start: Label, end: Label, target: Label, class: Option<&str>) -> &mut Self {
        let class = class.map(|class| self.coder.pool.add_class(&mutf8::encode(class)));
        self.handlers.push(Handler { start, end, target, class });
        self
    }
}

impl<'c, 'a> Deref for CodeBuilder<'c, 'a> {
    type Target = Coder<'c, 'a>;

    fn deref(&self) -> &Self::Target {
        &self.coder
    }
}

impl DerefMut for CodeBuilder<'_, '_> {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.coder
    }
}

impl<'a> ClassEdit<'a> {
    /// Adds a method whose code `write` writes, and returns its position. Its frames and sizes are computed, with
    /// `lookup` answering for other classes. After an error the methods are as they were.
    pub fn add_method(
        &mut self,
        access: Flags,
        name: &str,
        descriptor: &str,
        lookup: &Lookup<'_>,
        write: impl FnOnce(&mut CodeBuilder<'_, 'a>),
    ) -> Result<usize> {
        let (name, descriptor, method) = (mutf8::encode(name), mutf8::encode(descriptor), self.methods.len());
        self.methods.push(MemberEdit::new(&mut self.pool, access, &name, &descriptor));
        let written = self.write_method(method, &descriptor, lookup, write);
        written.map(|()| method).map_err(|error: Error| {
            self.methods.pop();
            error.in_member(describe_method(self.name().unwrap_or_default(), &name, &descriptor))
        })
    }

    fn write_method(
        &mut self,
        method: usize,
        descriptor: &[u8],
        lookup: &Lookup<'_>,
        write: impl FnOnce(&mut CodeBuilder<'_, 'a>),
    ) -> Result<()> {
        let (is_static, mut code, mut snippet) =
            (self.method_head(method)?.is_static, self.code(method)?, Snippet::default());
        let parameters = Local::parameters(MethodType::parse(descriptor)?, is_static).map(|(local, _)| local).collect();
        let next_slot = *code.max_locals() as u16;
        let mut builder =
            CodeBuilder { coder: snippet.coder(&mut self.pool), parameters, next_slot, handlers: Vec::new() };
        write(&mut builder);
        // An empty body has no labels of its own, so those of the snippet keep their numbers.
        let handlers = builder.handlers;
        let body = code.body(&mut self.pool)?;
        body.handlers = handlers;
        body.append(&snippet);
        self.set_computed_code(method, code, lookup)
    }
}
