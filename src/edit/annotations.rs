//! Reading and writing the tables of annotations among a class's or a member's attributes.

use super::AttributeList;
use crate::Result;
use crate::classfile::annotation::{Annotation, ElementValue};
use crate::classfile::tables::rows;
use crate::classfile::{Constants, Cursor, Put};
use crate::code::PoolBuilder;

const TABLES: [&str; 2] = ["RuntimeVisibleAnnotations", "RuntimeInvisibleAnnotations"];
const PARAMETER_TABLES: [&str; 2] = ["RuntimeVisibleParameterAnnotations", "RuntimeInvisibleParameterAnnotations"];

impl AttributeList<'_> {
    /// The annotations that reflection shows, or those that it does not.
    pub(crate) fn annotations(&self, pool: &impl Constants, is_visible: bool) -> Result<Vec<Annotation>> {
        rows(self.get(pool, TABLES[usize::from(!is_visible)]).map(|data| &**data), Annotation::read)
    }

    pub(crate) fn set_annotations(
        &mut self,
        pool: &mut PoolBuilder<'_>,
        is_visible: bool,
        all: &[Annotation],
    ) -> Result<()> {
        let mut data = Vec::new();
        put_all(&mut data, all)?;
        self.set(pool, TABLES[usize::from(!is_visible)], data);
        Ok(())
    }

    /// Adds the annotations of `other`, whose indexes are of the same pool. Each replaces one of its type.
    pub(crate) fn merge_annotations(&mut self, pool: &mut PoolBuilder<'_>, other: &AttributeList<'_>) -> Result<()> {
        for is_visible in [true, false] {
            let added = other.annotations(pool, is_visible)?;
            if !added.is_empty() {
                let all = merged(pool, self.annotations(pool, is_visible)?, added);
                self.set_annotations(pool, is_visible, &all)?;
            }
        }
        for table in PARAMETER_TABLES {
            let Some(added) = other.get(pool, table) else { continue };
            let added = by_parameter(added)?;
            let mut own = self.get(pool, table).map_or(Ok(Vec::new()), |data| by_parameter(data))?.into_iter();
            let mut data = vec![added.len() as u8];
            for added in added {
                put_all(&mut data, &merged(pool, own.next().unwrap_or_default(), added))?;
            }
            self.set(pool, table, data);
        }
        Ok(())
    }
}

fn by_parameter(data: &[u8]) -> Result<Vec<Vec<Annotation>>> {
    let mut cursor = Cursor::new(data);
    (0..cursor.u8()?).map(|_| cursor.list(Annotation::read)).collect()
}

fn merged(pool: &impl Constants, mut own: Vec<Annotation>, added: Vec<Annotation>) -> Vec<Annotation> {
    own.retain(|old| added.iter().all(|new| pool.utf8(new.descriptor).ok() != pool.utf8(old.descriptor).ok()));
    own.extend(added);
    own
}

fn put_all(out: &mut Vec<u8>, all: &[Annotation]) -> Result<()> {
    out.put_count(all.len(), "annotations")?;
    all.iter().try_for_each(|annotation| put_annotation(out, annotation))
}

fn put_annotation(out: &mut Vec<u8>, annotation: &Annotation) -> Result<()> {
    out.put_u16(annotation.descriptor.0);
    out.put_count(annotation.elements.len(), "elements of an annotation")?;
    for (name, value) in &annotation.elements {
        out.put_u16(name.0);
        put_value(out, value)?;
    }
    Ok(())
}

fn put_value(out: &mut Vec<u8>, value: &ElementValue) -> Result<()> {
    match value {
        ElementValue::Constant(tag, index) => {
            out.push(*tag);
            out.put_u16(index.0);
        }
        ElementValue::Enum { descriptor, name } => {
            out.push(b'e');
            out.put_u16(descriptor.0);
            out.put_u16(name.0);
        }
        ElementValue::Class(descriptor) => {
            out.push(b'c');
            out.put_u16(descriptor.0);
        }
        ElementValue::Annotation(nested) => {
            out.push(b'@');
            put_annotation(out, nested)?;
        }
        ElementValue::Array(values) => {
            out.push(b'[');
            out.put_count(values.len(), "values in an array")?;
            values.iter().try_for_each(|value| put_value(out, value))?;
        }
    }
    Ok(())
}
