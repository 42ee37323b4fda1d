@file:JvmName("Numbers")
@file:JvmMultifileClass

package lib

fun partOne() = "One"
