package shop.app

import ads.Ads
import android.view.MotionEvent
import org.junit.Assert.assertEquals
import org.junit.Test
import org.junit.runner.RunWith
import org.robolectric.Robolectric
import org.robolectric.RobolectricTestRunner
import org.robolectric.shadows.ShadowLog
import org.robolectric.shadows.ShadowLooper

@RunWith(RobolectricTestRunner::class)
class ShopTest {
    @Test
    fun usesTheSdk() {
        Ads.crash()
        println("shown: ${Ads.show()}")
        println("thread: ${Ads.thread()}")
    }

    @Test
    fun clicks() {
        val activity = Robolectric.buildActivity(ShopActivity::class.java).setup().get()
        activity.button.performClick()
        for ((y, title) in listOf(25f to "bought", 75f to "gift true")) {
            for (action in listOf(MotionEvent.ACTION_DOWN, MotionEvent.ACTION_UP)) {
                val finger = MotionEvent.PointerProperties().apply { id = 0; toolType = MotionEvent.TOOL_TYPE_FINGER }
                val place = MotionEvent.PointerCoords().also { it.x = 25f; it.y = y }
                activity.compose.dispatchTouchEvent(
                    MotionEvent.obtain(0, 0, action, 1, arrayOf(finger), arrayOf(place), 0, 0, 1f, 1f, 0, 0, 0, 0),
                )
                ShadowLooper.idleMainLooper()
            }
            assertEquals(title, activity.title)
        }
        ShadowLog.getLogsForTag("classweave").forEach { println("click: ${it.msg.substringAfter("--> ")}") }
    }
}
