/* Rust's standard library gets random numbers from bcryptprimitives.dll, which Wine 8 lacks. This stands in for it. */

#include <windows.h>

#include <ntsecapi.h>

__declspec(dllexport) BOOL WINAPI ProcessPrng(PBYTE buffer, SIZE_T length) {
    return length <= MAXDWORD && RtlGenRandom(buffer, (ULONG)length);
}
