//! Packing an application with Spring Boot's own tool.

use std::path::PathBuf;

use super::{Compiler, Jdk, Sandbox, cached, class_path, maven_jars};

/// `shop.jar`, with a launch script in front, from a folder of this repository whose main class is `shop.Shop`.
pub fn boot_jar(sources: &str, libraries: &[PathBuf]) -> PathBuf {
    let tools = maven_jars(&["org.springframework.boot:spring-boot-loader-tools:3.3.5"]);
    let compile = |folder, libraries| Compiler::java(Jdk::V17).project_sources(folder).libraries(libraries).compile();
    let (app, packer) = (compile(sources, libraries), compile("integration/programs/boot/packer", &tools));
    let folder = cached(format!("boot jar {app:?} {packer:?}"), |folder| {
        let sandbox = Sandbox::new();
        let jar = sandbox.jar("shop.jar", &app, Some("shop.Shop"));
        let java = sandbox.java("-cp").arg(class_path(tools.iter().chain([&packer])));
        java.arg("Pack").arg(&jar).args(libraries).succeeds();
        sandbox.copy(jar, folder.join("shop.jar"));
    });
    folder.join("shop.jar")
}

/// The smallest such application, which prints that the shop is open.
pub fn shop_jar() -> PathBuf {
    let artifact = |name| format!("org.springframework.boot:{name}:3.3.5");
    let libraries = maven_jars(&[&artifact("spring-boot"), &artifact("spring-boot-autoconfigure")]);
    boot_jar("integration/programs/boot/app", &libraries)
}
