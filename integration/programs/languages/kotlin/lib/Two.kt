@file:JvmName("Numbers")
@file:JvmMultifileClass

package lib

fun partTwo() = "Two"
