// Every string that must leave the class files has the word "gone" in it.
package siteskt

import kotlin.coroutines.Continuation
import kotlin.coroutines.EmptyCoroutineContext
import kotlin.coroutines.resume
import kotlin.coroutines.startCoroutine
import kotlin.coroutines.suspendCoroutine

object Log {
    @JvmStatic fun debug(message: String, level: Int = 1): Int = error(message + level)
}

inline fun logged(message: () -> String) {
    Log.debug(message())
}

open class Clock(val zone: String) {
    open fun now(): Long = 1

    suspend fun unused(): Int = pause() + pause()
}

class Tool(val size: Int)

data class Old(val tool: Tool?, val count: Int = 0)

class Safe {
    private fun code() = "1234"
}

interface Timed {
    fun now(): Long
}

object Sent {
    @JvmStatic fun now(clock: Clock): Long = clock.now() + 41

    @JvmStatic fun tool(size: Int) = Tool(size + 100)
}

class Stripped {
    suspend fun place(): String {
        val goneLocal = pause()
        logged { "gone" }
        return Throwable().stackTrace[0].let { "${it.fileName} ${it.lineNumber} ${goneLocal + pause()}" }
    }
}

var waiting: Continuation<Int>? = null

suspend fun pause(): Int = suspendCoroutine { waiting = it }

fun log(name: String?, count: Int, any: Any) {
    Log.debug("gone $name, ${count + 1} and ${if (count > 1) "gone too" else name}")
    logged { "gone inline $count" }
    name?.let { Log.debug("gone in let $it", 2) }
    Log.debug("gone beside $any")
}

fun main() {
    log("ann", 2, object { override fun toString() = "".also { println("rendered") } })
    val clock = Clock("utc")
    val reference = clock::now
    println("${clock.now()} ${reference()} ${clock.javaClass.name} ${clock is Timed}")
    println(Tool(try { "x".toInt() } catch (bad: NumberFormatException) { 7 }).size)
    println(Safe::class.java.getMethod("code").invoke(Safe()))
    println(Old(null).copy(count = 1).javaClass.name)
    println(Old::class.java.getAnnotation(Metadata::class.java).data2.filter { "siteskt" in it && "(" !in it })
    suspend { println("${Tool(pause()).size} ${Stripped().place()}") }
        .startCoroutine(Continuation(EmptyCoroutineContext) { it.getOrThrow() })
    repeat(3) { waiting!!.resume(it) }
}
