"""Runs a command, and ends it and all that it started once our standard input closes.

gridlab holds the other end of that pipe, so this works even if gridlab is killed, and whatever
the script is busy with. It is run as a file, and imports nothing of gridlab's.
"""

import os
import signal
import subprocess
import sys
import threading

CANNOT_START = 127


def main() -> None:
    flags = 0
    if sys.platform == "win32":
        _join_a_job_that_ends_with_us()
        flags = subprocess.CREATE_NO_WINDOW
    try:
        child = subprocess.Popen(
            sys.argv[1:],
            stdin=subprocess.DEVNULL,
            stdout=sys.stdout,
            stderr=sys.stdout,
            creationflags=flags,
        )
    except OSError as error:
        print(f"{sys.argv[1]}: {error.strerror}")
        sys.exit(CANNOT_START)
    threading.Thread(target=_wait_for_gridlab, daemon=True).start()
    child.wait()
    _end_all()


def _wait_for_gridlab() -> None:
    os.read(sys.stdin.fileno(), 1)
    _end_all()


def _end_all() -> None:
    if sys.platform != "win32" and os.getpgrp() == os.getpid():
        os.killpg(os.getpid(), signal.SIGKILL)
    os._exit(0)


if sys.platform == "win32":
    import ctypes
    from ctypes import wintypes

    def _join_a_job_that_ends_with_us() -> None:
        extended_limits, kill_on_job_close = 9, 0x2000
        kernel = ctypes.WinDLL("kernel32")
        kernel.CreateJobObjectW.restype = kernel.GetCurrentProcess.restype = wintypes.HANDLE
        job = wintypes.HANDLE(kernel.CreateJobObjectW(None, None))
        limits = (wintypes.DWORD * 36)()  # JOBOBJECT_EXTENDED_LIMIT_INFORMATION, on 64 bits
        limits[4] = kill_on_job_close  # its LimitFlags
        kernel.SetInformationJobObject(job, extended_limits, limits, ctypes.sizeof(limits))
        kernel.AssignProcessToJobObject(job, wintypes.HANDLE(kernel.GetCurrentProcess()))


if __name__ == "__main__":
    main()
