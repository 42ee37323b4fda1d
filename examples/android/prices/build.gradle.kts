plugins {
    id("com.android.library")
    id("dev.classweave")
}

android {
    namespace = "shop.prices"
    compileSdk = 34
    defaultConfig { minSdk = 21 }
}

classweave { rules.from("../classweave.toml") }
