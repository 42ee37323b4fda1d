//! An editable attribute table whose entries stay borrowed until they are replaced.

use std::borrow::Cow;

use crate::Result;
use crate::classfile::{Attributes, Constants, Index, Put};
use crate::code::{PoolBuilder, put_attribute};

/// The attributes of a class or member: for each, where the pool holds its name, and its data.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct AttributeList<'a>(pub Vec<(Index, Cow<'a, [u8]>)>);

impl<'a> AttributeList<'a> {
    pub(super) fn of(attributes: Attributes<'a>) -> Self {
        Self(attributes.map(|attribute| (attribute.name, Cow::Borrowed(attribute.data))).collect())
    }

    pub(super) fn is_same_as(&self, original: Attributes<'_>) -> bool {
        self.0
            .iter()
            .map(|(name, data)| (*name, &**data))
            .eq(original.map(|attribute| (attribute.name, attribute.data)))
    }

    fn position(&self, pool: &impl Constants, name: &str) -> Option<usize> {
        self.0.iter().position(|(index, _)| pool.utf8(*index).is_ok_and(|text| text == name.as_bytes()))
    }

    /// The data of the first attribute called `name`.
    pub fn get(&self, pool: &impl Constants, name: &str) -> Option<&Cow<'a, [u8]>> {
        self.position(pool, name).map(|position| &self.0[position].1)
    }

    /// Replaces the data of the attribute called `name`, or adds the attribute.
    pub fn set(&mut self, pool: &mut PoolBuilder<'_>, name: &'static str, data: Vec<u8>) {
        match self.position(pool, name) {
            Some(position) => self.0[position].1 = data.into(),
            None => self.0.push((pool.add_attribute_name(name), data.into())),
        }
    }

    /// Takes out the first attribute called `name`.
    pub fn remove(&mut self, pool: &impl Constants, name: &str) -> Option<Cow<'a, [u8]>> {
        self.position(pool, name).map(|position| self.0.remove(position).1)
    }

    pub(super) fn size(&self) -> usize {
        2 + self.0.iter().map(|(_, data)| 6 + data.len()).sum::<usize>()
    }

    pub(super) fn write(&self, out: &mut Vec<u8>) -> Result<()> {
        out.put_count(self.0.len(), "attributes")?;
        self.0.iter().try_for_each(|(name, data)| {
            put_attribute(out, *name, |out| {
                out.extend_from_slice(data);
                Ok(())
            })
        })
    }
}
