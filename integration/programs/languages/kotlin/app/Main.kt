package app

import kotlin.coroutines.resume
import kotlin.coroutines.suspendCoroutine

@JvmInline
value class Cents(val amount: Int) {
    fun doubled() = Cents(amount * 2)
}

@JvmInline
value class Name(val text: String)

@JvmInline
value class Age(val years: Int) {
    init {
        require(years >= 0)
    }
}

fun size(bytes: UInt) = bytes

fun ULong.widths(small: UByte, middle: UShort, maybe: UInt?, all: List<UInt>, plain: Int) = this

fun total(parts: UIntArray) = parts.size

var limit: UInt = 4000000001u

suspend fun pause(): Unit = suspendCoroutine { it.resume(Unit) }

suspend fun count(): Int = 7

suspend fun maybeCount(): Int? = 7

suspend fun price(): Cents = Cents(7)

suspend fun owner(): Name = Name("ann")

suspend fun mask(): UInt {
    pause()
    return 4000000002u
}

suspend fun slowName(fails: Boolean): Name {
    kotlinx.coroutines.yield()
    check(!fails)
    return Name("bob")
}

suspend fun fetch(): Result<Int> {
    kotlinx.coroutines.yield()
    error("offline")
}

interface Feed<T> {
    suspend fun take(): T
}

class Names : Feed<Name> {
    override suspend fun take() = Name("cy")
}

fun plainPrice() = Cents(7)

fun maybePrice(): Cents? = Cents(7)

fun plainOwner() = Name("ann")

fun plainMask() = 1u

fun outcome(): Result<Int> = Result.success(7)

interface Source<T> {
    fun next(): T
}

class Till : Source<Cents> {
    override fun next() = Cents(7)
}

fun note(text: String) = println(text)

inline fun noted(work: () -> Int): Int {
    note("inline")
    return work()
}

object Values {
    @JvmStatic
    fun main(args: Array<String>) = kotlinx.coroutines.runBlocking {
        pause()
        println("${count() + 1} ${maybeCount()} ${price().amount} ${owner().text} ${mask()}")
        println("${plainPrice().amount} ${maybePrice()?.amount} ${plainOwner().text} ${plainMask()} ${Till().next().amount}")
        println("${outcome()} ${Names().take().text} ${(Names() as Feed<Name>).take().text}")
    }
}

object Late {
    @JvmStatic
    fun main(args: Array<String>) = kotlinx.coroutines.runBlocking {
        println("${slowName(false).text} ${slowName(true).text} ${fetch()}")
    }
}

object Copies {
    @JvmStatic
    fun main(args: Array<String>) = println(noted { 1 })
}

fun main() {
    size(4000000000u)
    ULong.MAX_VALUE.widths(200u, 60000u, 4000000000u, listOf(4000000000u), -1)
    total(uintArrayOf(4000000000u))
    limit = limit
    listOf(Cents(1).doubled(), Age(3))
    println(Cents(1) == Cents(2))
}
