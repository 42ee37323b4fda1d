@file:JvmName("Scenarios")
@file:OptIn(ExperimentalCoroutinesApi::class, DelicateCoroutinesApi::class)

package scenarios

import java.io.File
import java.util.concurrent.CompletableFuture
import kotlin.coroutines.*
import kotlinx.coroutines.*
import kotlinx.coroutines.channels.*
import kotlinx.coroutines.flow.*
import kotlinx.coroutines.future.*
import kotlinx.coroutines.selects.*
import kotlinx.coroutines.sync.*

private val results = StringBuilder()

/** No outcome may depend on the clock or on which thread wins. */
private fun scenario(name: String, body: suspend CoroutineScope.() -> Any?) {
    val outcome = runCatching { runBlocking(block = body) }.getOrElse { "failed with $it" }
    results.append("$name\t$outcome\n")
}

private suspend fun thrownBy(body: suspend () -> Any?) = runCatching { body() }.exceptionOrNull()?.javaClass?.simpleName

private suspend fun fibonacci(n: Int): Int = if (n < 2) n else coroutineScope {
    val first = async { fibonacci(n - 1) }
    fibonacci(n - 2) + first.await()
}

private fun CoroutineScope.sieve(numbers: ReceiveChannel<Int>, prime: Int) = produce {
    for (number in numbers) if (number % prime != 0) send(number)
}

private fun jobs() {
    scenario("async tree") { withContext(Dispatchers.Default) { fibonacci(12) } }
    scenario("yield order") {
        buildList { List(3) { id -> launch { repeat(3) { add(id); yield() } } }.joinAll() }
    }
    scenario("lazy start") { async(start = CoroutineStart.LAZY) { 7 }.let { it.isActive to it.await() } }
    scenario("unconfined") { buildList { launch(Dispatchers.Unconfined) { add(1); delay(1); add(2) }.join() } }
    scenario("cancel runs finally") {
        buildList {
            launch(start = CoroutineStart.UNDISPATCHED) {
                try { awaitCancellation() } finally { withContext(NonCancellable) { delay(1); add("cleaned") } }
            }.cancelAndJoin()
        }
    }
    scenario("failure cancels siblings") {
        thrownBy { coroutineScope { launch { awaitCancellation() }; launch { error("boom") } } }
    }
    scenario("supervisor") {
        supervisorScope { listOf(async { error("boom") }, async { 1 }).map { thrownBy { it.await() } } }
    }
    scenario("exception handler") {
        val seen = CompletableDeferred<String?>()
        GlobalScope.launch(CoroutineExceptionHandler { _, thrown -> seen.complete(thrown.message) }) { error("boom") }
        seen.await()
    }
    scenario("timeout") { thrownBy { withTimeout(5) { awaitCancellation() } } to withTimeoutOrNull(5) { delay(600_000) } }
    scenario("interrupt") {
        val started = Job()
        val job = launch(Dispatchers.IO) { runInterruptible { started.complete(); Thread.sleep(600_000) } }
        started.join()
        job.cancelAndJoin()
        job.isCancelled
    }
    scenario("thread local") {
        val local = ThreadLocal.withInitial { "outside" }
        val inside = withContext(local.asContextElement("inside")) {
            listOf(withContext(Dispatchers.Default) { yield(); local.get() }, local.get())
        }
        inside + local.get()
    }
    scenario("future") { future { CompletableFuture.supplyAsync { 20 }.await() + 1 }.await() }
    scenario("callback") { suspendCancellableCoroutine { Thread { it.resume("called") }.start() } }
    scenario("result as a value") { withContext(Dispatchers.Default) { yield(); Result.failure<Int>(Error("kept")) } }
}

private fun channels() {
    scenario("sieve") {
        var numbers = produce { for (number in 2..1000) send(number) }
        List(20) { numbers.receive().also { numbers = sieve(numbers, it) } }.also { coroutineContext.cancelChildren() }
    }
    scenario("fan out") {
        val work = produce(Dispatchers.Default, 4) { repeat(300) { send(it) } }
        List(4) { async(Dispatchers.Default) { work.receiveAsFlow().fold(0, Int::plus) } }.awaitAll().sum()
    }
    scenario("closed channel") { Channel<Int>().apply { close() }.let { thrownBy { it.send(1) } to it.receiveCatching() } }
    scenario("select") {
        val (silent, talking) = Channel<Int>() to produce { delay(1); send(4) }
        select { silent.onReceive { "silent" }; talking.onReceive { yield(); "heard $it" } }
    }
    scenario("mutex") {
        var count = 0
        val mutex = Mutex()
        List(8) { launch(Dispatchers.Default) { repeat(50) { mutex.withLock { val old = count; yield(); count = old + 1 } } } }.joinAll()
        count
    }
    scenario("semaphore") {
        val permits = Semaphore(2)
        List(5) { async { permits.withPermit { yield(); permits.availablePermits } } }.awaitAll()
    }
}

private fun flows() {
    val numbers = (1..20).asFlow()
    scenario("operators") { numbers.filter { it % 2 == 0 }.map { yield(); it * it }.drop(1).take(4).scan(0, Int::plus).toList() }
    scenario("other thread") { numbers.flowOn(Dispatchers.IO).buffer(2).reduce(Int::plus) }
    scenario("zip") { numbers.zip(flowOf("a", "b")) { number, letter -> "$letter$number" }.toList() }
    scenario("combine") { numbers.combine(flowOf(100), Int::plus).last() }
    scenario("merge") { numbers.flatMapMerge { flow { delay(1); emit(it) } }.toList().sorted() }
    scenario("latest") { numbers.mapLatest { if (it < 20) awaitCancellation() else it }.toList() }
    scenario("retry") { flow { emit(1); error("boom") }.retry(2).catch { emit(-1) }.onCompletion { emit(0) }.toList() }
    scenario("emission from another coroutine") { thrownBy { flow { withContext(Dispatchers.IO) { emit(1) } }.collect() } }
    scenario("emission from a scope") { flow { coroutineScope { emit(1); yield(); emit(2) } }.toList() }
    scenario("emission after a failure") { thrownBy { flow { runCatching { emit(1) }; emit(2) }.collect { throw Error() } } }
    scenario("callback flow") { callbackFlow { Thread { trySend(1); close() }.start(); awaitClose() }.toList() }
    scenario("state") {
        val state = MutableStateFlow(0)
        launch { repeat(5) { state.update(Int::inc); yield() } }
        state.first { it == 5 }
    }
    scenario("shared") { numbers.shareIn(this, SharingStarted.Lazily, 20).take(20).count().also { coroutineContext.cancelChildren() } }
}

private fun standardLibrary() {
    scenario("sequence") { sequence { yield(0); yieldAll(generateSequence(1) { it * 2 }) }.take(8).toList() }
    scenario("deep recursion") { DeepRecursiveFunction<Int, Int> { if (it == 0) 0 else callRecursive(it - 1) + 1 }(10_000) }
    scenario("bare continuation") {
        buildList { suspend { suspendCoroutine { it.resume(3) } }.startCoroutine(Continuation(EmptyCoroutineContext, ::add)) }
    }
}

fun main() {
    jobs()
    channels()
    flows()
    standardLibrary()
    File("results.tsv").writeText(results.toString())
}
