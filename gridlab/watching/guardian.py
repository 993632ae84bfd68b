"""Runs a command, and ends it and all that it started once our standard input speaks or closes.

gridlab holds the other end of that pipe, so this works even if gridlab is killed, and whatever
the script is busy with. It is run as a file, and imports nothing of gridlab's. Its arguments
are the temporary folder of the record, and then the command.
"""

import os
import shutil
import signal
import subprocess
import sys
import threading


def main() -> None:
    flags = 0
    if sys.platform == "win32":
        _join_a_job_that_ends_with_us()
        flags = subprocess.CREATE_NO_WINDOW
    try:
        child = subprocess.Popen(
            sys.argv[2:],
            stdin=subprocess.DEVNULL,
            stdout=sys.stdout,
            stderr=sys.stdout,
            creationflags=flags,
        )
    except OSError as error:
        print(f"{sys.argv[2]}: {error.strerror}")
        return
    is_abandoned = threading.Event()
    threading.Thread(target=_listen, args=(child, is_abandoned), daemon=True).start()
    child.wait()
    if is_abandoned.is_set():  # nobody is left to read the record
        shutil.rmtree(sys.argv[1], ignore_errors=True)
    if sys.platform != "win32" and os.getpgrp() == os.getpid():
        os.killpg(os.getpid(), signal.SIGKILL)
    os._exit(0)


def _listen(child: "subprocess.Popen[bytes]", is_abandoned: threading.Event) -> None:
    if not os.read(sys.stdin.fileno(), 1):
        is_abandoned.set()
    child.kill()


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
