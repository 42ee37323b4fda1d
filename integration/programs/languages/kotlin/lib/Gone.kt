package lib

fun gone() = 0
