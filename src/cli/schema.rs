//! `classweave schema`: the JSON Schema of a rule file.

use super::{Console, Status};
use crate::{Result, rules};

pub fn execute(console: &Console) -> Result<Status> {
    console.print(format_args!("{:#}\n", rules::schema()))?;
    Ok(Status::Done)
}
