package lib

class Client private constructor(val host: String) {
    constructor() : this("local")

    private var retries = 3
    private val label: String
        get() = "client"
    var state = "new"
        private set
    var port = 80
    val debugInfo
        get() = "debug"
    private val timeout = port / 8
    @JvmField var shown = 1

    private fun secret(plus: Int = 1) = 6 + plus

    internal fun inside() = 8

    fun greet() = "hello"

    fun debug(level: Int = 1) = level

    fun debug(names: List<String>) = names.size

    suspend fun dump() = 1

    fun old() = Old()

    fun settings() = "$retries $timeout"

    class Old

    class Spare

    private class Hidden

    companion object {
        @JvmStatic fun make() = Client()

        @JvmStatic fun trial() = Client("trial")

        private const val LIMIT = 9
    }
}

open class Base {
    open fun name() = "base"
}

sealed class Shape {
    class Round : Shape()
}

class Square : Shape()

class Unused : Shape()

sealed interface Event

class Start : Event

enum class Level { LOW, HIGH }

@JvmInline
value class Port(val number: Int) {
    fun next() = Port(number + 1)
}

fun open(port: Port) = "open ${port.number}"

typealias Clients = List<Client>

fun connect(): Clients = listOf(Client())

private fun topSecret() = 11

fun topDebug() = 12

inline fun later(crossinline work: () -> String) = object : Base() {
    override fun name() = work()
}

inline fun <reified T> nameOf() = T::class.java.simpleName + Client().greet()
