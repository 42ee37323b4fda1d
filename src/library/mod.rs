//! What only the library's users call: streaming, building, and running their own code in the pipeline.

mod builder;
mod methods;
mod pipeline;
mod reading;
mod stream;
mod transform;

pub use builder::{ClassBuilder, Value};
pub use methods::CodeBuilder;
pub use pipeline::Pipeline;
pub use stream::{MemberVisit, Visitor};
pub use transform::{Context, Transform};
