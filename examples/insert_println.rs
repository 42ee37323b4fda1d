//! Prints a line on entry to `Person.getName` and another on leaving it:
//! `cargo run --example insert_println Person.class OUT.class`

use classweave::{ClassEdit, ClassView, Coder, op};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let [_, input, output] = &Vec::from_iter(std::env::args_os())[..] else { Err("usage: IN.class OUT.class")? };
    let bytes = std::fs::read(input)?;
    let class = ClassView::parse(&bytes)?;
    let get_name = class.find_method(b"getName", b"()Ljava/lang/String;").ok_or("the class has no getName()")?;

    let mut edit = ClassEdit::of(&class);
    let mut code = edit.code(get_name)?;
    let mut advice = code.advise(&mut edit.pool);
    print_line(&mut advice.entry(), "entering getName");
    print_line(&mut advice.on_return(), "getName returns");
    print_line(&mut advice.on_throw(), "getName throws");
    edit.set_code(get_name, code)?;

    Ok(std::fs::write(output, edit.write()?)?)
}

fn print_line(code: &mut Coder<'_, '_>, line: &str) {
    code.member(op::GETSTATIC, "java/lang/System", "out", "Ljava/io/PrintStream;");
    code.text(line);
    code.member(op::INVOKEVIRTUAL, "java/io/PrintStream", "println", "(Ljava/lang/String;)V");
}
