//! The streaming API: one pass over a class's members, each of which is copied unless the visitor touches it.

use crate::classfile::{ClassView, Flags, Instruction, Member};
use crate::code::{Coder, PoolBuilder, Snippet};
use crate::edit::{Advice, ClassEdit, MemberEdit, MethodEdit};
use crate::source::{describe_field, describe_method};
use crate::{Error, Result};

/// Gets the parts of a class in order, from [`ClassView::rewrite`]. Each method does nothing by default.
#[allow(unused_variables)]
pub trait Visitor {
    /// Comes first. `class` has its header and its attributes, and no members yet.
    fn start(&mut self, class: &mut ClassEdit<'_>) -> Result<()> {
        Ok(())
    }

    /// Comes for each field.
    fn field(&mut self, field: &mut MemberVisit<'_, '_>) -> Result<()> {
        Ok(())
    }

    /// Comes for each method.
    fn method(&mut self, method: &mut MemberVisit<'_, '_>) -> Result<()> {
        Ok(())
    }

    /// Comes last, and is the place to add members.
    fn end(&mut self, class: &mut ClassEdit<'_>) -> Result<()> {
        Ok(())
    }
}

/// A field or method on its way from one class file to another. Its code is decoded only if it is changed, and then
/// its frames are patched, so no other class is needed.
pub struct MemberVisit<'v, 'a> {
    /// The class as it came.
    pub class: &'a ClassView<'a>,
    /// The member as it came.
    pub member: &'a Member<'a>,
    /// The flags that it is written with.
    pub access: Flags,
    edit: &'v mut ClassEdit<'a>,
    /// The position in `edit` of a method that has code.
    method: Option<usize>,
    code: Option<MethodEdit<'a>>,
    is_removed: bool,
}

impl<'a> MemberVisit<'_, 'a> {
    /// Leaves the member out. Whatever uses it is not looked for.
    pub fn remove(&mut self) {
        self.is_removed = true;
    }

    /// Starts a layer of code that runs on entry to the method and on leaving it. It fails if there is no code.
    pub fn advise(&mut self) -> Result<Advice<'_, 'a>> {
        let (code, pool) = self.code()?;
        Ok(code.advise(pool))
    }

    /// Offers each of the method's instructions. If `replace` writes any code, that takes the instruction's place, and
    /// must have the same effect on the stack. To keep the instruction and add to it, write it too.
    pub fn replace_instructions(
        &mut self,
        mut replace: impl FnMut(&Instruction, &mut Coder<'_, 'a>) -> Result<()>,
    ) -> Result<()> {
        if self.method.is_none() {
            return Ok(());
        }
        let was_open = self.code.is_some();
        let (code, pool) = self.code()?;
        let mut has_replaced = false;
        code.body(pool)?.replace(|_, instruction| {
            let mut snippet = Snippet::default();
            replace(instruction, &mut snippet.coder(pool))?;
            if snippet.is_empty() {
                return Ok(None);
            }
            // A snippet's labels are its own, so a jump that is written again would lead elsewhere.
            if instruction.targets().next().is_some() {
                return Err(Error::refused("a jump or switch cannot be replaced here; edit the method's `Body`"));
            }
            has_replaced = true;
            Ok(Some(snippet))
        })?;
        self.code.take_if(|_| !was_open && !has_replaced);
        Ok(())
    }

    fn code(&mut self) -> Result<(&mut MethodEdit<'a>, &mut PoolBuilder<'a>)> {
        let method = self.method.ok_or_else(|| Error::refused("it has no code"))?;
        let code = self.code.take().map_or_else(|| self.edit.code(method), Ok)?;
        Ok((self.code.insert(code), &mut self.edit.pool))
    }
}

impl ClassView<'_> {
    /// The class file as `visitor` leaves it. If that changes nothing, these are the bytes that were read.
    ///
    /// ```
    /// use classweave::{ClassView, Flags, MemberVisit, Result, Visitor};
    ///
    /// struct Unfinal;
    ///
    /// impl Visitor for Unfinal {
    ///     fn method(&mut self, method: &mut MemberVisit<'_, '_>) -> Result<()> {
    ///         method.access = method.access.without(Flags::FINAL);
    ///         Ok(())
    ///     }
    /// }
    ///
    /// # let text = "class A { final native method m() }";
    /// # let bytes = classweave::text::assemble(text, &Default::default())?.remove(0).bytes;
    /// let opened = ClassView::parse(&bytes)?.rewrite(&mut Unfinal)?;
    /// assert!(!ClassView::parse(&opened)?.methods[0].access.has(Flags::FINAL));
    /// # Ok::<(), classweave::Error>(())
    /// ```
    pub fn rewrite(&self, visitor: &mut impl Visitor) -> Result<Vec<u8>> {
        let mut edit = ClassEdit::of(self);
        let (fields, methods) = (std::mem::take(&mut edit.fields), std::mem::take(&mut edit.methods));
        visitor.start(&mut edit)?;
        for (member, copy) in self.fields.iter().zip(fields) {
            let mut visit = MemberVisit::new(self, member, &mut edit, None);
            visitor.field(&mut visit).map_err(|error| error.in_member(describe_field(self.name, member.name)))?;
            let kept = (!visit.is_removed).then_some(MemberEdit { access: visit.access, ..copy });
            edit.fields.extend(kept);
        }
        for (member, copy) in self.methods.iter().zip(methods) {
            edit.methods.push(copy);
            visit_method(self, member, &mut edit, visitor)
                .map_err(|error| error.in_member(describe_method(self.name, member.name, member.descriptor)))?;
        }
        visitor.end(&mut edit)?;
        if edit.is_same_as(self) { Ok(self.bytes.to_vec()) } else { edit.write() }
    }
}

impl<'v, 'a> MemberVisit<'v, 'a> {
    fn new(class: &'a ClassView<'a>, member: &'a Member<'a>, edit: &'v mut ClassEdit<'a>, at: Option<usize>) -> Self {
        Self { class, member, access: member.access, edit, method: at, code: None, is_removed: false }
    }
}

/// Visits the last method of `edit`.
fn visit_method<'a>(
    class: &'a ClassView<'a>,
    member: &'a Member<'a>,
    edit: &mut ClassEdit<'a>,
    visitor: &mut impl Visitor,
) -> Result<()> {
    let last = edit.methods.len() - 1;
    let mut visit = MemberVisit::new(class, member, edit, member.has_code().then_some(last));
    visitor.method(&mut visit)?;
    let MemberVisit { access, code, is_removed, .. } = visit;
    if is_removed {
        edit.methods.pop();
        return Ok(());
    }
    code.map(|code| edit.set_code(last, code)).transpose()?;
    edit.methods[last].access = access;
    Ok(())
}
