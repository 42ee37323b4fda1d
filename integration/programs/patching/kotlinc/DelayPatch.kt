package fix

import kotlinx.coroutines.yield

/** For the top-level function in Delay.kt. */
suspend fun delay(millis: Long) {
    yield()
    println("skipped $millis ms")
}
