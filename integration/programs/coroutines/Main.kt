@file:JvmName("Main")

package co

import java.util.concurrent.Executors
import kotlin.coroutines.*
import kotlin.coroutines.intrinsics.*
import kotlinx.coroutines.*
import kotlinx.coroutines.flow.*

// Each function that the tests look at waits this long in all, in milliseconds.
const val WAIT = 40L

fun thread() = Thread.currentThread().name.substringBefore(" @")

suspend fun stateMachine(name: String, count: Int): String {
    delay(WAIT / 2)
    delay(WAIT / 2)
    return "$name$count"
}

suspend fun tailCall(name: String): String = stateMachine(name, 2)

suspend fun tailDelay(millis: Long) = delay(millis)

suspend fun neverSuspends(n: Int): Int = n + 1

suspend fun hopsThreads(to: CoroutineDispatcher): String = withContext(to) {
    Thread.sleep(WAIT)
    thread()
}

suspend fun failsLater(why: String): Int {
    delay(WAIT)
    throw IllegalStateException(why)
}

suspend fun failsInTail(why: String): Int = failsLater(why)

suspend fun cancelled(id: Int): Int {
    delay(Long.MAX_VALUE)
    return id
}

suspend fun cancelledInTail(id: Int): Int = suspendCancellableCoroutine { check(id > 0) }

suspend fun works(): Int {
    delay(WAIT)
    Thread.sleep(WAIT)
    return 1
}

suspend fun waitsForWork(): Int = works() + 1

suspend fun recurses(depth: Int): Int {
    yield()
    return if (depth == 0) 0 else recurses(depth - 1) + 1
}

suspend fun withDefault(n: Int = 5): Int {
    delay(WAIT)
    return n
}

suspend fun login(user: String, password: String): Boolean {
    yield()
    return user != password
}

// Whoever resumes this decides the thread, unless the caller's continuation is one that Kotlin dispatches.
suspend fun resumedFromOutside(): Int = suspendCoroutine { continuation ->
    val caller = Thread.currentThread()
    Thread({
        while (caller.state == Thread.State.RUNNABLE) Thread.yield()
        continuation.resume(1)
    }, "outside").start()
}

// It has a suspend function's descriptor and is none.
fun echo(continuation: Continuation<*>): Any = continuation

@JvmInline
value class Metres(val value: Int)

suspend fun mangled(length: Metres): Int {
    delay(WAIT)
    return length.value
}

open class Base {
    open suspend fun load(id: Int): String {
        delay(WAIT)
        return "base$id"
    }

    open suspend fun openTail(id: Int): String = stateMachine("open", id)

    private suspend fun hidden(id: Int): Int {
        delay(WAIT)
        return id
    }

    suspend fun callsHidden() = hidden(8) + 1
}

class Derived : Base() {
    override suspend fun load(id: Int) = super.load(id) + "!"
}

interface Source {
    suspend fun fetch(id: Int): Int {
        delay(WAIT)
        return id
    }
}

class PlainSource : Source

class Holder {
    companion object {
        @JvmStatic
        suspend fun inCompanion(id: Int): Int {
            delay(WAIT)
            return id
        }
    }
}

object Single {
    @JvmStatic
    suspend fun inObject(id: Int): Int {
        delay(WAIT)
        return id
    }
}

object Lambda {
    val body: suspend (Int) -> Int = { n ->
        delay(WAIT / 2)
        delay(WAIT / 2)
        n * 2
    }
}

/** Calls a function as Java would, with a continuation of its own making. */
fun callFromJava(owner: Class<*>, name: String, context: CoroutineContext, vararg arguments: Any): String {
    val outcome = java.util.concurrent.CompletableFuture<String>()
    val continuation = Continuation<Any?>(context) { outcome.complete("${it.getOrNull()} on ${thread()}") }
    val returned = owner.methods.single { it.name == name }.invoke(null, *arguments, continuation)
    return if (returned === COROUTINE_SUSPENDED) outcome.get() else "$returned at once"
}

fun main() {
    val pool = Executors.newSingleThreadExecutor { Thread(it, "pool") }.asCoroutineDispatcher()
    runBlocking {
        println(tailCall("tail"))
        tailDelay(WAIT)
        println(neverSuspends(1))
        println(hopsThreads(pool) + " then " + thread())
        println(runCatching { failsInTail("boom") }.exceptionOrNull()?.message)
        for (job in listOf(launch { cancelled(1) }, launch { cancelledInTail(2) })) {
            yield()
            delay(WAIT)
            job.cancelAndJoin()
        }
        println(waitsForWork())
        println(recurses(20_000))
        println(withDefault())
        println(login("ann", "hunter2"))
        println("${resumedFromOutside()} on ${thread()}")
        println(mangled(Metres(3)))
        println(Derived().load(7) + Base().openTail(3) + Base().callsHidden())
        println(PlainSource().fetch(4))
        println(Single.inObject(6))
        println(Lambda.body(21))
        println(flow { emit(1); yield(); emit(2) }.map { it + 1 }.flowOn(pool).toList())
    }
    println(callFromJava(Holder::class.java, "inCompanion", pool, 5).substringBefore(" on"))
    println(callFromJava(Class.forName("co.Main"), "resumedFromOutside", pool))
    val continuation = Continuation<Unit>(EmptyCoroutineContext) {}
    println(echo(continuation) === continuation)
    pool.close()
}
