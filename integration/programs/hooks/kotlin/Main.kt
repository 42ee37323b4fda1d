@file:JvmName("Main")

package app

import dev.classweave.runtime.Call
import java.util.concurrent.CancellationException
import kotlin.coroutines.*

object H {
    val events = mutableListOf<String>()

    @JvmStatic fun note(what: String) { events += what }

    @JvmStatic fun note(what: String, value: Any?) = note("$what=${if (value is Array<*>) value.toList() else value}")

    @JvmStatic fun begin(what: String, value: Any?): Long = 7L.also { note(what, value) }

    @JvmStatic fun text(value: String?, token: Long) = note("text", "$value/$token")

    @JvmStatic fun negative(value: Int) = value < 0

    @JvmStatic fun doubled(call: Call): Any? {
        note("around", call.args())
        return call.proceed(call.args()[0] as Int * 2)
    }

    @JvmStatic fun timed(call: Call): Any? = try { call.proceed() } finally { note("too early") }

    fun instance() = Unit
}

// Every pause really suspends: the continuation waits here until show resumes it.
private val waiting = ArrayDeque<() -> Unit>()

suspend fun <T> pause(value: T): T = suspendCoroutine { c -> waiting.addLast { H.note("resume"); c.resume(value) } }

suspend fun failLater(cause: Exception): Int = suspendCoroutine { c -> waiting.addLast { c.resumeWithException(cause) } }

fun show(name: String, block: suspend () -> Any?) {
    block.startCoroutine(Continuation(EmptyCoroutineContext) { outcome ->
        println("$name: ${H.events} ${outcome.getOrElse { "threw ${it.message}" }}")
        H.events.clear()
    })
    while (waiting.isNotEmpty()) waiting.removeFirst()()
}

suspend fun machine(n: Int): String = "${pause(n)}${pause(n)}"

suspend fun tail(n: Int): String = pause("t$n")

suspend fun failing(cause: Exception): Int = failLater(cause) + 1

suspend fun failingTail(cause: Exception): Int = failLater(cause)

suspend fun gated(n: Int): Long = pause(n) + 1L

suspend fun wrapped(n: Int): Int = pause(n) + pause(1)

suspend fun remote(n: Int): Int = pause(n) + pause(1)

open class Service {
    open suspend fun load(n: Int): String = "${pause(n)}"

    private suspend fun hidden(n: Int): Int = pause(n) + pause(1)

    suspend fun both(): Int {
        val indirect: suspend () -> Int = { hidden(2) }
        return hidden(1) + indirect()
    }

    override fun toString() = "service"
}

fun interface Listener {
    fun on(event: Int)
}

@JvmInline
value class Metres(val value: Int)

fun walk(distance: Metres = Metres(4)) = distance.value

fun plain(n: Int) = 10 / n

fun target(n: Int) = n

inline fun inlined(n: Int, then: (Int) -> Int) = then(target(n))

fun main() {
    show("state machine") { machine(1) }
    show("tail call") { tail(2) }
    show("open") { Service().load(3) }
    show("guard") { failing(IllegalStateException("a")) + failingTail(IllegalStateException("b")) }
    show("cancelled") { failingTail(CancellationException("stop")) }
    show("skip") { gated(-1) + gated(1) }
    show("around") { wrapped(2) }
    show("call") { remote(5) + 0 }
    show("private call") { Service().both() }
    show("listeners") {
        Listener { H.note("lambda") }.on(1)
        Listener(::target).on(2)
    }
    show("mangled") { walk() }
    show("plain") { plain(0) + plain(-1) + plain(1) }
    show("inlined") { inlined(6) { it + 1 } }
}
