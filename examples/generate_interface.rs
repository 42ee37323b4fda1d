//! Writes `Ranked.class`, an interface with constants: `cargo run --example generate_interface`

use classweave::{ClassBuilder, ClassPath, Value, Version};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let class_path = ClassPath::default();
    let hierarchy = class_path.hierarchy(&[]);
    let bytes = ClassBuilder::interface(Version::JAVA_8, "Ranked", &hierarchy.lookup())
        .implements("java/io/Serializable")
        .constant("LOWEST", Value::Int(-1))
        .constant("HIGHEST", Value::Long(1 << 40))
        .constant("UNIT", Value::String("points"))
        .abstract_method("rank", "()J")
        .build()?;
    Ok(std::fs::write("Ranked.class", bytes)?)
}
