//! Decoding the attributes that tools most often ask for.

use crate::Result;
use crate::classfile::annotation::{Annotation, annotations};
use crate::classfile::{Attributes, ClassView, Code, Cursor, Index, Instruction, Line, Variable, code, op};

impl<'a> ClassView<'a> {
    /// The annotations, of either retention, among the `attributes` of this class or of one of its members.
    pub fn annotations(&self, attributes: Attributes<'_>) -> Result<Vec<Annotation>> {
        annotations(attributes, &self.pool)
    }

    /// The generic signature (JVMS 4.7.9.1) among the `attributes` of this class or of one of its members.
    pub fn signature(&self, attributes: Attributes<'_>) -> Result<Option<&'a [u8]>> {
        let data = attributes.named(&self.pool, "Signature");
        data.map(|data| self.pool.utf8(Index::read(&mut Cursor::new(data))?)).transpose()
    }

    /// Where each source line starts in `code`.
    pub fn lines(&self, code: &Code<'_>) -> Result<Vec<Line>> {
        self.rows_of(code, b"LineNumberTable", code::lines)
    }

    /// The names and types of the locals of `code`.
    pub fn variables(&self, code: &Code<'_>) -> Result<Vec<Variable>> {
        self.rows_of(code, b"LocalVariableTable", code::variables)
    }

    /// Code may split such a table into several attributes (JVMS 4.7.12, 4.7.13).
    fn rows_of<'c, R: Iterator>(
        &self,
        code: &Code<'c>,
        name: &[u8],
        read: fn(&'c [u8]) -> Result<R>,
    ) -> Result<Vec<R::Item>> {
        let mut rows = Vec::new();
        for table in code.attributes.filter(|it| self.pool.utf8(it.name).is_ok_and(|text| text == name)) {
            rows.extend(read(table.data)?);
        }
        Ok(rows)
    }
}

impl Instruction {
    /// The name of its [opcode](Self::opcode), such as `iload`.
    pub fn mnemonic(&self) -> String {
        op::TABLE.get(usize::from(self.opcode())).map_or("?", |info| info.name).to_lowercase()
    }
}
