package ui

import androidx.compose.runtime.AbstractApplier
import androidx.compose.runtime.BroadcastFrameClock
import androidx.compose.runtime.Composable
import androidx.compose.runtime.Composition
import androidx.compose.runtime.ReadOnlyComposable
import androidx.compose.runtime.Recomposer
import androidx.compose.runtime.mutableStateOf
import androidx.compose.runtime.remember
import androidx.compose.runtime.snapshots.Snapshot
import kotlinx.coroutines.launch
import kotlinx.coroutines.runBlocking
import kotlinx.coroutines.yield

object NoNodes : AbstractApplier<Unit>(Unit) {
    override fun insertTopDown(index: Int, instance: Unit) {}

    override fun insertBottomUp(index: Int, instance: Unit) {}

    override fun remove(index: Int, count: Int) {}

    override fun move(from: Int, to: Int, count: Int) {}

    override fun onClear() {}
}

val frame = mutableStateOf(0)
var made = 0

@Composable
fun Banner(title: String, rows: Int = 2, note: String? = "none") {
    println("banner $title $rows $note")
}

@Composable
fun Counter(name: String, at: Int) {
    println("counter $name ${remember { ++made }} at $at")
}

@Composable
fun width(of: String): Int = remember(of) { of.length }

@Composable
fun Wide(a: Int, b: Int, c: Int, d: Int, e: Int, f: Int, g: Int, h: Int, i: Int, j: Int, k: Int = 11) {
    println("wide ${a + b + c + d + e + f + g + h + i + j} $k")
}

@Composable
fun Frame(content: @Composable (Int) -> Unit) = content(frame.value)

@Composable
@ReadOnlyComposable
fun theme(dark: Boolean) = if (dark) "dark" else "light"

@Composable
fun Stamp(id: Int, at: Int = frame.value + 7) = println("stamp $id $at")

class Panel {
    @Composable
    fun String.Line(indent: Int = 4, text: String) = println("line $this $indent $text")

    val height: Int
        @Composable get() = remember { 5 }
}

interface Card {
    @Composable
    fun Face(side: Int, shade: Int = 6)
}

class Ace : Card {
    @Composable
    override fun Face(side: Int, shade: Int) = println("face $side $shade")
}

@Composable
fun Screen() {
    Frame { at ->
        Banner("top")
        Banner("low", 0, null)
        Counter("first", at)
        Counter("second", at)
        println("width ${width("abc")} ${theme(true)} ${Panel().height}")
        Wide(1, 1, 1, 1, 1, 1, 1, 1, 1, 1)
        with(Panel()) { "left".Line(text = "x") }
        (Ace() as Card).Face(1)
        Stamp(1)
    }
}

fun main() = runBlocking {
    val clock = BroadcastFrameClock()
    val recomposer = Recomposer(coroutineContext + clock)
    launch(clock) { recomposer.runRecomposeAndApplyChanges() }
    Composition(NoNodes, recomposer).setContent { Screen() }
    for (next in 1..2) {
        frame.value = next
        Snapshot.sendApplyNotifications()
        while (!clock.hasAwaiters) yield()
        clock.sendFrame(0)
        yield()
    }
    recomposer.cancel()
}
