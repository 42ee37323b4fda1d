// With classweave on the PATH and an Android SDK: gradle installDebug, then adb logcat -s classweave

pluginManagement {
    includeBuild("../../gradle-plugin")
    repositories {
        google()
        mavenCentral()
    }
}

dependencyResolutionManagement {
    repositories {
        google()
        mavenCentral()
    }
}

rootProject.name = "shop"
include(":app", ":cart", ":prices")
