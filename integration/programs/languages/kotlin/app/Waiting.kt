package app

suspend fun main() = println(mask())
