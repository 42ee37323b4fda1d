//! Computing the frames of an edited class's methods from scratch.

use super::{ClassEdit, MethodEdit};
use crate::Result;
use crate::analysis::{ClassHead, Computer};
use crate::classfile::Flags;
use crate::jvm::{Classes, Lookup};

impl ClassEdit<'_> {
    /// Computes the frames, `max_stack` and `max_locals` of the method at this position from its instructions.
    ///
    /// Unreachable code becomes `nop ... athrow`. A class too old for frames, and a method with `jsr`, get only the
    /// sizes. Where two classes meet and `lookup` cannot relate them, the method's old frames decide; with none, the
    /// error names the missing class.
    pub fn compute_frames(&mut self, method: usize, lookup: &Lookup<'_>) -> Result<()> {
        let mut computer = self.frame_computer(lookup)?;
        self.compute_frames_with(method, &mut computer)
    }

    /// Replaces the code of the method at this position and [computes its frames](Self::compute_frames), so the code
    /// may have been changed in any way. After an error the method is as it was.
    pub fn set_computed_code(&mut self, method: usize, code: MethodEdit<'_>, lookup: &Lookup<'_>) -> Result<()> {
        let mut computer = self.frame_computer(lookup)?;
        self.write_code(method, &code, Some(&mut computer)).map(drop)
    }

    pub(crate) fn frame_computer<'l>(&self, classes: &'l dyn Classes) -> Result<Computer<'l>> {
        let Self { version, this_class, super_class, .. } = *self;
        let is_interface = self.access.has(Flags::INTERFACE);
        Computer::new(ClassHead { version, this_class, super_class, is_interface }, &self.pool, classes)
    }

    pub(crate) fn compute_frames_with(&mut self, method: usize, computer: &mut Computer<'_>) -> Result<()> {
        let head = self.method_head(method)?;
        let attributes = &mut self.methods[method].attributes;
        if let Some(data) = attributes.get(&self.pool, "Code")
            && let Some(computed) = computer.compute(data, &head, &mut self.pool)?
        {
            self.pool.check_room()?;
            attributes.set(&mut self.pool, "Code", computed);
        }
        Ok(())
    }
}
