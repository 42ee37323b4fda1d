//! Drops every method of one name: `cargo run --example drop_method IN.class OUT.class NAME`

use classweave::{ClassView, MemberVisit, Result, Visitor, mutf8};

struct DropMethod<'n>(&'n str);

impl Visitor for DropMethod<'_> {
    fn method(&mut self, method: &mut MemberVisit<'_, '_>) -> Result<()> {
        if mutf8::text(method.member.name) == self.0 {
            method.remove();
        }
        Ok(())
    }
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let [_, input, output, name] = &Vec::from_iter(std::env::args())[..] else {
        Err("usage: IN.class OUT.class NAME")?
    };
    let bytes = std::fs::read(input)?;
    Ok(std::fs::write(output, ClassView::parse(&bytes)?.rewrite(&mut DropMethod(name))?)?)
}
