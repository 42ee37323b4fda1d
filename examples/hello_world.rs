//! Writes `Hello.class`, which greets the world and then each of its arguments:
//! `cargo run --example hello_world && java Hello Ann Bo`

use classweave::{ClassBuilder, ClassPath, CodeBuilder, Flags, Kind, Version, op};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let class_path = ClassPath::default();
    let hierarchy = class_path.hierarchy(&[]);
    let bytes = ClassBuilder::class(Version::JAVA_8, "Hello", "java/lang/Object", &hierarchy.lookup())
        .default_constructor()
        .method(Flags::PUBLIC | Flags::STATIC, "main", "([Ljava/lang/String;)V", write_main)
        .method(Flags::PRIVATE | Flags::STATIC, "greet", "(Ljava/lang/String;)V", write_greet)
        .build()?;
    Ok(std::fs::write("Hello.class", bytes)?)
}

fn write_main(code: &mut CodeBuilder<'_, '_>) {
    let (names, position) = (code.parameter(0), code.local(Kind::Int));
    let (next, done) = (code.new_label(), code.new_label());
    code.text("world").member(op::INVOKESTATIC, "Hello", "greet", "(Ljava/lang/String;)V");
    code.int(0).store(position);
    code.place(next).load(position).load(names).op(op::ARRAYLENGTH).jump(op::IF_ICMPGE, done);
    code.load(names).load(position).op(op::AALOAD).member(op::INVOKESTATIC, "Hello", "greet", "(Ljava/lang/String;)V");
    code.load(position).int(1).op(op::IADD).store(position).jump(op::GOTO, next);
    code.place(done).return_value(Kind::Void);
}

fn write_greet(code: &mut CodeBuilder<'_, '_>) {
    let name = code.parameter(0);
    code.member(op::GETSTATIC, "java/lang/System", "out", "Ljava/io/PrintStream;").text("Hello, ").load(name);
    code.member(op::INVOKEVIRTUAL, "java/lang/String", "concat", "(Ljava/lang/String;)Ljava/lang/String;");
    code.member(op::INVOKEVIRTUAL, "java/io/PrintStream", "println", "(Ljava/lang/String;)V");
    code.return_value(Kind::Void);
}
