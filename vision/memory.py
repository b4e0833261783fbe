"""Makes glibc give freed memory back to the system. Other C libraries are left as they are."""

import ctypes
import platform

M_TRIM_THRESHOLD, M_MMAP_THRESHOLD, M_ARENA_MAX = -1, -3, -8  # from malloc.h
MEGABYTE = 2**20

_glibc = ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None


def limit_kept_memory() -> None:
    """By default each thread keeps room for the photos that it has seen: 300 MB with sixteen threads."""
    if _glibc:
        _glibc.mallopt(M_ARENA_MAX, 2)
        _glibc.mallopt(M_MMAP_THRESHOLD, 8 * MEGABYTE)  # a 1080p frame still reuses the last one's memory
        _glibc.mallopt(M_TRIM_THRESHOLD, 24 * MEGABYTE)


def release_freed_memory() -> None:
    if _glibc:
        _glibc.malloc_trim(0)
