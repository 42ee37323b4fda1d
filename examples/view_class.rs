//! A small `javap -v`: `cargo run --example view_class FILE.class`

use classweave::mutf8::{dotted, text};
use classweave::parts::{Constants, FieldType, Instruction, MethodType};
use classweave::{ClassView, Member, Result};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let bytes = std::fs::read(std::env::args_os().nth(1).ok_or("usage: view_class FILE.class")?)?;
    let class = ClassView::parse(&bytes)?;

    println!("class {} (version {}, flags {:#06x})", dotted(class.name), class.version.major, class.access.0);
    class.super_name.into_iter().for_each(|name| println!("  extends {}", dotted(name)));
    class.interface_names().for_each(|name| println!("  implements {}", dotted(name)));
    for (index, constant) in class.pool.iter() {
        match class.pool.utf8(index) {
            Ok(bytes) => println!("  #{} = {:?}", index.0, text(bytes)),
            Err(_) => println!("  #{} = {constant:?}", index.0),
        }
    }
    for field in &class.fields {
        println!("field {} {}", FieldType::parse(field.descriptor)?, text(field.name).escape_debug());
    }
    Ok(class.methods.iter().try_for_each(|method| view_method(&class, method))?)
}

fn view_method<'a>(class: &ClassView<'a>, method: &Member<'a>) -> Result<()> {
    let method_type = MethodType::parse(method.descriptor)?;
    let parameters = Vec::from_iter(method_type.parameters().map(|parameter| parameter.to_string()));
    println!("method {} {}({})", method_type.result(), text(method.name).escape_debug(), parameters.join(", "));

    let Some(code) = class.code(method)? else { return Ok(()) };
    println!("  stack {}, locals {}", code.max_stack, code.max_locals);
    for decoded in code.instructions() {
        let (at, instruction) = decoded?;
        println!("  {:>4}: {} {}", at.0, instruction.mnemonic(), operands(class, &instruction)?);
    }
    for handler in code.handlers() {
        println!("  from {} to {}, handler at {}", handler.start.0, handler.end.0, handler.target.0);
    }
    for line in class.lines(&code)? {
        println!("  line {} starts at {}", line.number, line.start.0);
    }
    for local in class.variables(&code)? {
        println!("  slot {} is {}", local.slot, text(class.pool.utf8(local.name)?).escape_debug());
    }
    Ok(())
}

fn operands(class: &ClassView<'_>, instruction: &Instruction) -> Result<String> {
    use Instruction::*;
    Ok(match *instruction {
        Field(_, index) | Invoke(_, index) | InvokeInterface(index, _) => {
            let member = class.pool.member(index)?;
            format!("{}.{} {}", dotted(member.owner), text(member.name), text(member.descriptor))
        }
        Type(_, index) | MultiNewArray(index, _) => dotted(class.pool.class_name(index)?),
        Constant(index) | WideConstant(index) | InvokeDynamic(index) => format!("#{}", index.0),
        Push(value) => value.to_string(),
        Local(_, slot) => slot.to_string(),
        Increment(slot, amount) => format!("{slot} {amount}"),
        NewArray(element) => element.to_string(),
        Simple(_) | Jump(..) | Switch(_) => Vec::from_iter(instruction.targets().map(|it| it.0.to_string())).join(" "),
    })
}
