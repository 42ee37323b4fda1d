plugins {
    id("com.android.application")
    id("dev.classweave")
}

android {
    namespace = "shop.app"
    compileSdk = 34
    defaultConfig { minSdk = 21 }
    buildTypes { release { isMinifyEnabled = true } }
}

classweave { rules.from("../classweave.toml") }

dependencies {
    implementation(project(":cart"))
    implementation(project(":prices"))
}
