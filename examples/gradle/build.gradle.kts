plugins {
    application
    id("dev.classweave")
}

application { mainClass = "shop.Shop" }
