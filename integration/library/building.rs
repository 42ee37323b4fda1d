//! Classes made from nothing.

use classweave::text::{Form, dump};
use classweave::{ClassBuilder, ClassPath, ClassView, CodeBuilder, Flags, Kind, Result, Version, op};

use crate::support::*;

fn class_with_main(write: impl FnOnce(&mut CodeBuilder<'_, 'static>)) -> Result<Vec<u8>> {
    let class_path = ClassPath { jdk: Some(Jdk::V17.home()), ..ClassPath::default() };
    let hierarchy = class_path.hierarchy(&[]);
    ClassBuilder::class(Version::major(61), "Made", "java/lang/Object", &hierarchy.lookup())
        .field(Flags::STATIC, "number", "Ljava/lang/Number;")
        .method(Flags::PUBLIC | Flags::STATIC, "main", "([Ljava/lang/String;)V", write)
        .build()
}

#[test]
fn handlers_and_merged_types_get_their_frames() {
    let bytes = class_with_main(|code| {
        let ([start, end, failed, done], args) = (std::array::from_fn(|_| code.new_label()), code.parameter(0));
        code.handler(start, end, failed, Some("java/lang/NumberFormatException"));
        code.place(start).load(args).int(0).op(op::AALOAD);
        code.member(op::INVOKESTATIC, "java/lang/Long", "valueOf", "(Ljava/lang/String;)Ljava/lang/Long;");
        code.place(end).jump(op::GOTO, done);
        code.place(failed).op(op::POP).double(0.5);
        code.member(op::INVOKESTATIC, "java/lang/Double", "valueOf", "(D)Ljava/lang/Double;");
        code.place(done).op(op::DUP).member(op::PUTSTATIC, "Made", "number", "Ljava/lang/Number;");
        code.member(op::GETSTATIC, "java/lang/System", "out", "Ljava/io/PrintStream;").op(op::SWAP);
        code.member(op::INVOKEVIRTUAL, "java/io/PrintStream", "println", "(Ljava/lang/Object;)V").op(op::RETURN);
    });
    let sandbox = Sandbox::new();
    sandbox.write("Made.class", bytes.unwrap());
    assert_eq!(sandbox.java("-cp . Made 7").succeeds().stdout, "7\n");
    assert_eq!(sandbox.java("-cp . Made seven").succeeds().stdout, "0.5\n");
}

#[test]
fn each_constant_gets_its_shortest_instruction() {
    let bytes = class_with_main(|code| {
        code.int(-1).int(6).int(128).int(32_768).long(1).long(2).float(2.0).float(-0.0).return_value(Kind::Void);
    });
    let listing = dump(&ClassView::parse(&bytes.unwrap()).unwrap(), Form::Readable);
    let expected = "iconst_m1 bipush 6 sipush 128 ldc 32768 lconst_1 ldc2_w 2L fconst_2 ldc -0.0f return";
    assert!(Vec::from_iter(listing.split_whitespace()).join(" ").contains(expected), "{listing}");
}

#[test]
fn mistakes_name_the_method() {
    let unplaced = class_with_main(|code| {
        let nowhere = code.new_label();
        code.jump(op::GOTO, nowhere);
    });
    let ill_typed = class_with_main(|code| _ = code.int(1).return_value(Kind::Int));
    for built in [unplaced, ill_typed, class_with_main(|_| {})] {
        let message = built.unwrap_err().to_string();
        assert!(message.starts_with("Made::main(String[]): "), "{message}");
    }
}
