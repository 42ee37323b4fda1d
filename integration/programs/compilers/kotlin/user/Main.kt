import shaded.lib.*
import kotlin.time.Duration.Companion.seconds

class Mine : Bank() {
    override fun pay(cents: Cents, times: Int) = super.pay(cents, times) + 100
}

suspend fun main() {
    val bank: Bank = Mine()
    bank.balance += Cents(7)
    println(listOf(bank.pay(Cents(2)), bank.balance.amount, with(bank) { Cents(8).half.amount }, bank.load("abc").amount))
    println(bank.greet(Outer.Name("Ann"), 1.seconds, Result.success(1)))
    bank.later().run()
    each(Cents(3)) { println(it.amount) }
    val box = object : Box<Cents>() { override fun put(item: Cents) = item.amount }
    println(listOf((box as Box<Cents>).put(Cents(1)), box.Lid().fit(Cents(2), null), bounded(Cents(1), Cents(2))))
    println(listOf(Till { it.doubled() }.twice(Cents(1)).amount, till().twice(Cents(1)).amount, with(Cents(1)) { around(4) }))
    println(listOf(reference().call(bank, Cents(1), 1), reflected()))
}
