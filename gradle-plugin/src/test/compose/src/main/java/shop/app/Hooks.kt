package shop.app

object Hooks {
    @JvmStatic
    fun guarded(thrown: Throwable) = println("guarded ${thrown.message}")

    @JvmStatic
    fun device(name: String): String = if (name == "ADS_DEVICE") "a made-up device" else ""
}
