/**
 * What woven code calls at run time. Applications use {@link dev.classweave.runtime.Probes}.
 *
 * <p>Three rules hold throughout, and tests check them:
 *
 * <ul>
 *   <li>No class has a static initialiser. The first probe may run on a nearly full stack, and a class whose
 *       initialiser has overflowed stays broken for good. {@code Headroom} guards the JDK's classes likewise.
 *   <li>Only what both {@code java.base} and Android API 21 have is linked; all else is reached by reflection.
 *       The exception is {@code Continuations}, which only woven suspend functions load.
 *   <li>No application code runs while a lock is held.
 * </ul>
 */
package dev.classweave.runtime;
