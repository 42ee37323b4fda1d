<manifest xmlns:android="http://schemas.android.com/apk/res/android">
    <application><activity android:name=".ShopActivity" /></application>
</manifest>
