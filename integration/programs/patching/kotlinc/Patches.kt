package fix

import kotlin.coroutines.AbstractCoroutineContextElement
import kotlin.coroutines.CoroutineContext

@Retention(AnnotationRetention.RUNTIME)
annotation class Audited(val level: Int)

/** For CoroutineName. */
class NamePatch(private val name: String, key: CoroutineContext.Key<*>) : AbstractCoroutineContextElement(key), Runnable {
    private val number = ++made
    private val greeting by lazy { "hello $name" }

    private external fun `original$toString`(): String

    override fun toString() = "${`original$toString`()} #$number"

    override fun minusKey(key: CoroutineContext.Key<*>): CoroutineContext = super.minusKey(key).also { println("minus") }

    override fun run() {
        val task = object : Runnable {
            override fun run() = println("$greeting, ${listOf(1, 2).map(::twice)}")
        }
        task.run()
    }

    private fun twice(value: Int) = value * 2 + number

    private companion object {
        var made = 40
    }
}

object Names {
    @JvmStatic fun loud(name: String) = name.uppercase()
}
