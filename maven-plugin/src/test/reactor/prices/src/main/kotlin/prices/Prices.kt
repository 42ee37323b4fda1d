package prices

import kotlin.coroutines.Continuation
import kotlin.coroutines.EmptyCoroutineContext
import kotlin.coroutines.resume
import kotlin.coroutines.startCoroutine
import kotlin.coroutines.suspendCoroutine

data class Offer(val items: Int, val percent: Int = 10)

enum class Tier { PLAIN, GOLD }

object Prices {
    @JvmStatic
    fun of(items: Int): Int {
        val offer = Offer(5)
        return if (items >= offer.items) items * (100 - offer.percent) / 10 else items * 10
    }

    @JvmStatic
    fun bonus(tier: Tier): Int = when (tier) {
        Tier.PLAIN -> 0
        Tier.GOLD -> 5
    }

    @JvmStatic
    fun quote(items: Int): Int {
        var price = 0
        suspend { fetch(items) }.startCoroutine(Continuation(EmptyCoroutineContext) { price = it.getOrThrow() })
        return price
    }

    private suspend fun fetch(items: Int): Int {
        val fee = suspendCoroutine { it.resume(1) }
        return if (items > 0) of(items) + fee else 0
    }
}
