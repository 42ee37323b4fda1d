package bank

@JvmInline
value class Cents(val value: Long) {
    override fun toString() = "$value c"
}

suspend fun pause() {}

suspend fun visit() {
    Bank.open()
    repeat(2) { pause() }
}

interface Audited {
    fun audit() = println("audited")
}

open class Bank : Audited {
    fun deposit(amount: Cents) = println(amount)

    internal fun reset() = println("reset")

    @JvmOverloads
    fun greet(name: String = "you") = println(name)

    open suspend fun load(id: Int): Int {
        repeat(id) { pause() }
        return id
    }

    inline fun locked(body: () -> Unit) = body()

    fun locked(times: Int) = locked { println(times) }

    fun later(): suspend () -> Unit = { pause() }

    fun `is it (really) open`() = Runnable { println("open") }

    companion object {
        @JvmStatic
        fun open() = Bank().greet()
    }
}

inline fun task(crossinline body: () -> Unit) = object : Runnable {
    override fun run() = body()
}

@JvmName("retryOnce")
inline fun retry(body: () -> Unit) = body()

suspend inline fun pausing(body: () -> Unit) {
    pause()
    body()
}
