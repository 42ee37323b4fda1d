package shop.app

import android.os.Bundle
import android.widget.Button
import android.widget.LinearLayout
import androidx.activity.ComponentActivity
import androidx.compose.foundation.clickable
import androidx.compose.foundation.layout.Box
import androidx.compose.foundation.layout.Column
import androidx.compose.foundation.layout.size
import androidx.compose.foundation.selection.toggleable
import androidx.compose.runtime.Composable
import androidx.compose.runtime.SideEffect
import androidx.compose.ui.Modifier
import androidx.compose.ui.platform.ComposeView
import androidx.compose.ui.unit.dp

// The test names the lines of the three handlers.
class ShopActivity : ComponentActivity() {
    lateinit var button: Button
    lateinit var compose: ComposeView

    override fun onCreate(savedInstanceState: Bundle?) {
        super.onCreate(savedInstanceState)
        button = Button(this)
        button.setOnClickListener { title = "clicked" }
        compose = ComposeView(this)
        compose.setContent { Basket { title = it } }
        setContentView(LinearLayout(this).apply { addView(compose); addView(button) })
    }
}

@Composable
fun Basket(show: (String) -> Unit) {
    val square = Modifier.size(50.dp)
    SideEffect { show("no click") }
    Column {
        Box(square.clickable { show("bought") })
        Box(square.toggleable(false) { show("gift $it") })
    }
}
