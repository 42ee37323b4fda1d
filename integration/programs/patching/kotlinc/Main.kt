@file:JvmName("Main")

package app

import fix.Audited
import kotlinx.coroutines.*

object Settings {
    fun describe(): String = "plain"
}

object SettingsPatch {
    private val visits = mutableListOf<Int>()

    fun describe(): String = "patched ${visits.add(1)}"
}

fun padded(first: Int = 0, second: Int = 0) = first + second

fun numbers(): List<Any> = listOf(2, "b", padded(first = 1), listOf("x", "y"))

inline fun shout(text: String) = System.err.print(text)

fun inlines() {
    shout("")
}

fun main() = runBlocking {
    val name = CoroutineName("ada")
    println(name)
    ((name as Any) as Runnable).run()
    name.minusKey(Job)
    delay(3_600_000)
    println(CoroutineName::class.java.getMethod("getName").getAnnotation(Audited::class.java).level)
    println(Dispatchers.Unconfined)
    println(NonCancellable.toString() + " " + Job().isActive)
    println(Settings.describe())
    println(numbers())
}
