package lib

import kotlin.time.Duration

@JvmInline value class Cents(val amount: Int) {
    operator fun plus(other: Cents) = Cents(amount + other.amount)
}

class Outer {
    @JvmInline value class Name(val text: String)
}

fun interface Till {
    fun take(cents: Cents): Cents
    fun twice(cents: Cents) = take(take(cents))
}

abstract class Box<T : Cents> {
    abstract fun put(item: T): Int
    inner class Lid { fun fit(item: T, other: Any?) = item.amount }
}

open class Bank {
    var balance = Cents(1)
    val Cents.half get() = Cents(amount / 2)
    open fun pay(cents: Cents, times: Int = 2) = cents.amount * times
    fun greet(name: Outer.Name?, wait: Duration, outcome: Result<Int>) = "${name?.text} $wait $outcome"
    open suspend fun load(text: String): Cents = Cents(text.length)
    internal fun hidden(cents: Cents) = cents.amount
    private fun secret(cents: Cents) = cents.amount
    fun later() = object : Runnable { override fun run() = println(secret(Cents(3)) + hidden(Cents(4))) }
}

fun <T : Cents> bounded(item: T, other: T?) = item.amount + (other?.amount ?: 0)
fun Cents.doubled() = this + this
inline fun each(cents: Cents, action: (Cents) -> Unit) = action(cents.doubled())
context(cents: Cents) fun around(extra: Int) = cents.amount + extra
fun reference() = Bank::pay
fun till() = Till { it + Cents(1) }
fun reflected() = Bank::class.java.getMethod("pay-T9uHWT4", Int::class.java, Int::class.java).invoke(Bank(), 2, 3)
