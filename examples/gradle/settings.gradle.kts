// With classweave on the PATH: gradle run

pluginManagement { includeBuild("../../gradle-plugin") }

rootProject.name = "shop"
